// Flags are cleared only where they are set, in either unit, and the others stay.
// REQUIRES: x86-64
// RUN: %check --no-force %s
#include "test.h"
#pragma STDC FENV_ACCESS ON

// SAYS: flags are cleared only if they are set
// TEXT: FENV_CLEAR_FLAGS(flags);
static int clear(int flags) {
  feclearexcept(flags);
  return fetestexcept(FE_ALL_EXCEPT);
}

static int after_clearing(int flags, double x, long double y) {
  volatile double sse = 1 / x;
  volatile long double x87 = y * y;
  (void)sse, (void)x87;
  return clear(flags);
}

int main(void) {
  const double zero = opaque(0), one = opaque(1);
  const long double huge = 1e4000L * one;
  EXPECT(after_clearing(FE_ALL_EXCEPT, one, one) == 0);
  EXPECT(after_clearing(FE_INVALID, zero, one) == FE_DIVBYZERO);
  EXPECT(after_clearing(FE_DIVBYZERO, zero, huge) == (FE_OVERFLOW | FE_INEXACT));
  EXPECT(after_clearing(FE_OVERFLOW, zero, huge) == (FE_DIVBYZERO | FE_INEXACT));
  EXPECT(after_clearing(FE_ALL_EXCEPT, opaque(3), huge) == 0);
  EXPECT(after_clearing(FE_INEXACT, opaque(3), one) == 0);
}
