// Under -ffast-math the pragma needs precise semantics, which the new function must inherit.
// RUN: %check --only=clang %s -- -ffast-math
#include "test.h"

static double inherited(double a, double b) {
#pragma float_control(precise, on)
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    a = (a + b) - b;
    fesetround(FE_TONEAREST);
  }
  return a;
}

static double own(double a, double b) {
  FREED();
  {
#pragma float_control(precise, on)
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    a = (a + b) - b;
    fesetround(FE_TONEAREST);
  }
  return a;
}

int main(void) {
  printf("%a %a\n", inherited(opaque(0.1), 1e9), own(opaque(0.1), 1e9));
}
// OUT: 0x1.9999ap-4 0x1.9999ap-4
