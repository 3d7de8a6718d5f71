/* Bounds on a quotient, with a change of mode for each bound of each element. */
#include "../kernel.h"
#pragma STDC FENV_ACCESS ON

double kernel(Arrays *s, int n) {
  const int mode = fegetround();
  for (int i = 0; i < n; i++) {
    fesetround(FE_DOWNWARD);
    s->low[i] = (s->a[i] + 0.1) / s->b[i];
    fesetround(FE_UPWARD);
    s->high[i] = (s->a[i] + 0.1) / s->b[i];
  }
  fesetround(mode);
  return s->high[0];
}
