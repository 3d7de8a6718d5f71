// One region sets the mode and a later one restores it.
// RUN: %check %s
// SAYS: with the statements around it that use the environment
#include "test.h"

__attribute__((noinline)) static void gap(double a, double b) {
  FREED();
  double nearest = a / b, upper;
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    upper = a / b;
  }
  if (upper > 0)
    printf("%a %a\n", nearest, upper);
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_TONEAREST);
  }
}

int main(void) {
  gap(opaque(1), opaque(3));
}
// OUT: 0x1.5555555555555p-2 0x1.5555555555556p-2
