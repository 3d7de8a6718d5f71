/* Narrows products to float, and asks once whether any left its range. */
#include "../kernel.h"

double kernel(Arrays *s, int n) {
#pragma STDC FENV_ACCESS ON
  feclearexcept(FE_OVERFLOW | FE_UNDERFLOW);
  for (int i = 0; i < n; i++)
    s->w[i] = (float)(s->a[i] * s->b[i]);
  return fetestexcept(FE_OVERFLOW | FE_UNDERFLOW);
}
