// The host changes the mode through an intrinsic.
// REQUIRES: x86-64
// RUN: %check %s
// SAYS: with the statements around it that use the environment
#include "test.h"
#include <xmmintrin.h>

__attribute__((noinline)) static void gap(double a, double b) {
  FREED();
  double nearest = a / b, upper;
  _MM_SET_ROUNDING_MODE(_MM_ROUND_UP);
  {
#pragma STDC FENV_ACCESS ON
    upper = a / b;
  }
  if (upper > 0)
    printf("%a %a\n", nearest, upper);
  _MM_SET_ROUNDING_MODE(_MM_ROUND_NEAREST);
}

int main(void) {
  gap(opaque(1), opaque(3));
}
// OUT: 0x1.5555555555555p-2 0x1.5555555555556p-2
