// GCC takes `x + 1 < x` for false, and would drop the sum with its flags.
// RUN: %check %s
#include "test.h"
#pragma STDC FENV_ACCESS ON

static int above(double x) {
  feclearexcept(FE_ALL_EXCEPT);
  if (x > x + 1e30)
    return 0;
  return fetestexcept(FE_INEXACT);
}

static int below(double x) {
  feclearexcept(FE_ALL_EXCEPT);
  if (x - 1e30 > x)
    return 0;
  return fetestexcept(FE_INEXACT);
}

static int mirrored(double x) {
  feclearexcept(FE_ALL_EXCEPT);
  if (1e30 + x < x)
    return 0;
  return fetestexcept(FE_INEXACT);
}

int main(void) { EXPECT(above(opaque(5)) && below(opaque(5)) && mirrored(opaque(5))); }
