#define DEFINE(name, divisor) static void name(double *x, int n) { for (int i = 0; i < n; i++) x[i] /= divisor; }
#include "test.h"
#pragma STDC FENV_ACCESS ON
DEFINE(thirds, 3)
DEFINE(fifths, 5)
// A macro defines a whole function, and nothing but directives stands before it.
// RUN: %check %s
// SAYS-COUNT-2: loop vectorised

int main(void) {
  double x[40] = {15, [39] = 30};
  thirds(x, 40), fifths(x, 40);
  EXPECT(x[0] == 1 && x[39] == 2);
}
