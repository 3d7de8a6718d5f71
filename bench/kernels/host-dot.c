/* A dot product and a bound on its error. The sum is a chain, so no build can vectorise it. */
#include "../kernel.h"

double kernel(Arrays *s, int n) {
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += s->a[i] * s->b[i];
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    s->high[0] = sum * n * 0x1p-53;
    fesetround(FE_TONEAREST);
  }
  return sum;
}
