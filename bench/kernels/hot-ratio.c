/* One strict division in each iteration, between ordinary operations. */
#include "../kernel.h"

double kernel(Arrays *s, int n) {
  for (int i = 0; i < n; i++) {
    float spread = s->u[i] - s->v[i], ratio;
    {
#pragma STDC FENV_ACCESS ON
      ratio = spread / s->v[i];
    }
    s->w[i] = ratio * ratio;
  }
  return s->w[0];
}
