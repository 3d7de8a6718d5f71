// The mode changes two calls away from the host, in a function that is defined after it.
// RUN: %check %s
// SAYS: with the statements around it that use the environment
#include "test.h"

static void set_mode(int mode);
static void prepare(int mode) {
  set_mode(mode);
}

__attribute__((noinline)) static void gap(double a, double b) {
  FREED();
  double nearest = a / b, upper;
  prepare(FE_UPWARD);
  {
#pragma STDC FENV_ACCESS ON
    upper = a / b;
  }
  if (upper > 0)
    printf("%a %a\n", nearest, upper);
  prepare(FE_TONEAREST);
}

static void set_mode(int mode) {
  fesetround(mode);
}

int main(void) {
  gap(opaque(1), opaque(3));
}
// OUT: 0x1.5555555555555p-2 0x1.5555555555556p-2
