// Clang has other pragmas that make a block strict.
// RUN: %check --only=clang %s -- -fms-extensions
#include "test.h"

static void others(double x) {
  FREED();
  {
#pragma clang fp exceptions(strict)
    feclearexcept(FE_ALL_EXCEPT);
    x /= 0.0;
    EXPECT(fetestexcept(FE_DIVBYZERO));
  }
  {
#pragma clang fp contract(off) exceptions(maytrap)
    x = 1 / x + 1;
  }
  {
#pragma float_control(except, on)
    x /= 3;
  }
  {
#pragma fenv_access(on)
    fesetround(FE_UPWARD);
    x /= 7;
    fesetround(FE_TONEAREST);
  }
  printf("%a\n", x);
}

int main(void) {
  others(opaque(1));
}
// OUT: 0x1.8618618618618p-5
