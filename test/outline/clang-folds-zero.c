// An exact difference of zero is negative when rounding down, but LLVM folds it as if it were not.
// RUN: %check %s
#include "test.h"

static double cancel(double x) {
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_DOWNWARD);
    x *= 1.5 - 1.5;
    fesetround(FE_TONEAREST);
  }
  return x;
}

int main(void) {
  printf("%a\n", cancel(1.5));
}
// OUT: -0x0p+0
