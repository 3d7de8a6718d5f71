#define DEFINE(name, divisor) static void name(double *x, int n) { for (int i = 0; i < n; i++) x[i] /= divisor; }
#include "test.h"
#pragma STDC FENV_ACCESS ON
DEFINE(thirds, 3)
DEFINE(fifths, 5)
// A macro defines a whole function, and nothing but directives stands before it.
// RUN: %check %s
// SAYS-COUNT-2: loop vectorised

#define NEXT(p) *p++
static void halves(double *x, int n) {
  while (n--)
    NEXT(x) *= 0.5;
}
// SAYS: loop not vectorised: it does not step evenly through its elements

int main(void) {
  double x[80] = {15, [79] = 30};
  thirds(x, 80), fifths(x, 80), halves(x, 80);
  EXPECT(x[0] == 0.5 && x[79] == 1);
}
