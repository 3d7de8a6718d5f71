#include <fenv.h>

double solve(double *v, int n, double a, double b) {
  for (int i = 0; i < n; i++)
    v[i] *= 3;
  b = b + 5;
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    a = a / b;
    a = a - b / 2;
    fesetround(FE_TONEAREST);
  }
  return a;
}
