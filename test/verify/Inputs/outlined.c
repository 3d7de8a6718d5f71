/* A sound rewrite of host.c, for tests to break. */
#line 1 "host.c"
#include <fenv.h>

#line 7
static __attribute__((noinline)) double solve_fenv_1(double a, double b) {
#pragma STDC FENV_ACCESS ON
  fesetround(FE_UPWARD);
  a = a / b;
  a = a - b / 2;
  fesetround(FE_TONEAREST);
  return a;
}

#line 3
double solve(double *v, int n, double a, double b) {
  for (int i = 0; i < n; i++)
    v[i] *= 3;
  b = b + 5;
  a = solve_fenv_1(a, b);
#line 14
  return a;
}
