// LLVM turns sqrt of a value that cannot be negative into an ordinary operation, which then moves.
// RUN: %check %s
#include "test.h"
#include <math.h>

static void root(double x) {
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    feclearexcept(FE_ALL_EXCEPT);
    double r = sqrt(fabs(x));
    printf("%d\n", fetestexcept(FE_INEXACT) != 0);
    if (opaque(1) > 0)
      printf("%a\n", r);
  }
}

int main(void) {
  root(opaque(3));
}
// OUT: 1
// OUT-NEXT: 0x1.bb67ae8584caap+0
