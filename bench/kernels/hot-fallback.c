/* A discriminant that is computed again, rounded down, where it nearly cancels: never, here. */
#include "../kernel.h"

double kernel(Arrays *s, int n) {
  for (int i = 0; i < n; i++) {
    double discriminant = s->b[i] * s->b[i] - s->a[i] / 2;
    if (fabs(discriminant) < 1e-12) {
#pragma STDC FENV_ACCESS ON
      fesetround(FE_DOWNWARD);
      discriminant = s->b[i] * s->b[i] - s->a[i] / 2;
      fesetround(FE_TONEAREST);
    }
    s->low[i] = discriminant;
  }
  return s->low[0];
}
