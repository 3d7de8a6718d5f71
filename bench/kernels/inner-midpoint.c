/* Midpoints and radii through pointers that might overlap, under a file-scope pragma. */
#include "../kernel.h"

#pragma STDC FENV_ACCESS ON

void to_midpoint(double *middle, double *radius, const double *from, const double *to, int n) {
  for (int i = 0; i < n; i++) {
    middle[i] = (from[i] + to[i]) / 2;
    radius[i] = middle[i] - from[i];
  }
}

double kernel(Arrays *s, int n) {
  fesetround(FE_UPWARD);
  to_midpoint(s->low, s->high, s->a, s->b, n);
  fesetround(FE_TONEAREST);
  return s->high[0];
}
