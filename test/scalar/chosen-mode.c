// The test of a mode that is one of two constants draws no warning.
// RUN: %check %s
#include "test.h"
#pragma STDC FENV_ACCESS ON

static double third(double x, int k) {
  int old = fegetround();
  fesetround(k % 2 ? FE_UPWARD : FE_DOWNWARD);
  x /= 3;
  fesetround(old);
  return x;
}
// SAYS: [switches-removed]

int main(void) { EXPECT(third(opaque(1), 0) < third(opaque(1), 1)); }
