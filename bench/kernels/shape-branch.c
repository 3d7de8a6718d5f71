/* A soft limiter: samples above a threshold are compressed, and the rest are only scaled. */
#include "../kernel.h"
#pragma STDC FENV_ACCESS ON

double kernel(Arrays *s, int n) {
  for (int i = 0; i < n; i++) {
    float level = s->u[i] * s->v[i];
    if (level > 1.0f)
      s->w[i] = 2.0f - 1.0f / level;
    else
      s->w[i] = level * 0.98f;
  }
  return s->w[0];
}
