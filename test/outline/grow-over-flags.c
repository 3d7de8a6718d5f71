// The host clears the flags after its own inexact division, which must not sink below that.
// RUN: %check %s
// SAYS: with the statements around it that use the environment
#include "test.h"

__attribute__((noinline)) static void halve(double a, double b, int wanted) {
  FREED();
  double inexact = a / b;
  feclearexcept(FE_ALL_EXCEPT);
  if (wanted) {
    printf("%a\n", inexact);
    {
#pragma STDC FENV_ACCESS ON
      a /= 2;
      EXPECT(!fetestexcept(FE_INEXACT));
    }
  }
}

int main(void) {
  halve(opaque(1), opaque(3), opaque(1) > 0);
}
// OUT: 0x1.5555555555555p-2
