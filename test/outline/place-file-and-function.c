// A pragma at file scope or at the top of a function has no host to free, so nothing moves.
// RUN: %check %s
#include "test.h"

#pragma STDC FENV_ACCESS ON
static double under_file(double a, double b) {
  fesetround(FE_UPWARD);
  double upper = a / b;
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_DOWNWARD);
    a /= b;
  }
  fesetround(FE_TONEAREST);
  return upper - a;
}
#pragma STDC FENV_ACCESS OFF

static double under_function(double a, double b) {
#pragma STDC FENV_ACCESS ON
  fesetround(FE_UPWARD);
  double upper = a / b;
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_DOWNWARD);
    a /= b;
  }
  fesetround(FE_TONEAREST);
  return upper - a;
}

static double after_off(double a, double b) {
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    a /= b;
    fesetround(FE_TONEAREST);
  }
  return a;
}
// IR-NOT: @under_{{[a-z]+}}_fenv

int main(void) {
  printf("%a %a %a\n", under_file(1, 3), under_function(1, 3), after_off(1, 3));
}
// OUT: 0x1p-54 0x1p-54 0x1.5555555555556p-2
