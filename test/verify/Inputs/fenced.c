/* A sound rewrite of host.c with the region fenced in line, for tests to break. */
#define FENCE(x) __asm__ volatile("" : "+r"(x))
#line 1 "host.c"
#include <fenv.h>

double solve(double *v, int n, double a, double b) {
  for (int i = 0; i < n; i++)
    v[i] *= 3;
  b = b + 5;
  fesetround(FE_UPWARD);
  FENCE(b); /* before */
#line 10
  a = a / b;
  a = a - b / 2;
  FENCE(a); /* after */
  fesetround(FE_TONEAREST);
  return a;
}
