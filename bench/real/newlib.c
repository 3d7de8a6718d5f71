/* Ten functions of newlib's libm, rounding upward. It is linked with their sources. */
#include "kernel.h"
#include <errno.h>

double __ieee754_exp(double), __ieee754_log(double), __ieee754_pow(double, double);

int *__errno(void) {
  return &errno;
}

double kernel(Arrays *arrays, int n) {
#pragma STDC FENV_ACCESS ON
  fesetround(FE_UPWARD);
  for (int i = 0; i < n; i++) {
    const double x = arrays->a[i], y = arrays->b[i];
    arrays->low[i] = __ieee754_exp(x) + __ieee754_log(y) + __ieee754_pow(x, y) + sin(x) + atan(y);
    arrays->high[i] = tanh(x) + cbrt(y) + expm1(x) + log1p(y) + erf(x);
  }
  fesetround(FE_TONEAREST);
  return 0;
}
