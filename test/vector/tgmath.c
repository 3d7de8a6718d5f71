// The macros of <tgmath.h> are not written out, as they differ between compilers.
// RUN: %check %s
#include "test.h"
#include <tgmath.h>
#pragma STDC FENV_ACCESS ON

static void scale(double *x, double by, int n) {
  for (int i = 0; i < n; i++)
    x[i] = sqrt(x[i]) * fabs(by);
}
// SAYS: loop vectorised

int main(void) {
  double x[80] = {4, [79] = 9};
  scale(x, opaque(-3), 80);
  EXPECT(x[0] == 6 && x[79] == 9);
}
