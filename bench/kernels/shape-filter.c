/* A filter of 24 taps. Each sum keeps its order. */
#include "../kernel.h"
#pragma STDC FENV_ACCESS ON

static void convolve(float *out, const float *in, int n, const float *taps, int count) {
  for (int i = 0; i + count <= n; i++) {
    float sum = 0;
    for (int k = 0; k < count; k++)
      sum += taps[k] * in[i + k];
    out[i] = sum;
  }
}

double kernel(Arrays *s, int n) {
  convolve(s->w, s->u, n, s->v, n / 21);
  return s->w[0];
}
