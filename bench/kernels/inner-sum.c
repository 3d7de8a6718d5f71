/* An upper bound on a sum. Its order is part of the result, so it must stay scalar. */
#include "../kernel.h"

double kernel(Arrays *s, int n) {
#pragma STDC FENV_ACCESS ON
  double sum = 0;
  fesetround(FE_UPWARD);
  for (int i = 0; i < n; i++)
    sum += s->a[i] * s->b[i];
  fesetround(FE_TONEAREST);
  return sum;
}
