/* Lower and upper bounds on a quotient of sums, a pass for each. */
#include "../kernel.h"

double kernel(Arrays *s, int n) {
#pragma STDC FENV_ACCESS ON
  fesetround(FE_DOWNWARD);
  for (int i = 0; i < n; i++)
    s->low[i] = (s->a[i] + s->b[i]) / s->b[i];
  fesetround(FE_UPWARD);
  for (int i = 0; i < n; i++)
    s->high[i] = (s->a[i] + s->b[i]) / s->b[i];
  fesetround(FE_TONEAREST);
  return s->high[0];
}
