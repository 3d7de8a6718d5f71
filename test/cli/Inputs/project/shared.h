#pragma once
#include <fenv.h>

static inline double inline_width(double *x, int n) {
  for (int i = 0; i < n; i++)
    x[i] *= 2;
  double a = x[0], b = x[n - 1], low, high;
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_DOWNWARD);
    low = a / b;
    fesetround(FE_UPWARD);
    high = a / b;
    fesetround(FE_TONEAREST);
  }
  return high - low;
}
