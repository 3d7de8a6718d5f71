// A complex value that is read from a const object can be fenced.
// RUN: %check %s
#include "test.h"
#pragma STDC FENV_ACCESS ON

static double _Complex thirds(const double _Complex *z, double divisor) {
  fesetround(FE_DOWNWARD);
  const double _Complex low = *z / divisor;
  fesetround(FE_UPWARD);
  const double _Complex high = -*z / -divisor;
  fesetround(FE_TONEAREST);
  return high - low;
}

int main(void) {
  const double _Complex one = opaque(1);
  EXPECT(__real__ thirds(&one, opaque(3)) == 0x1p-54);
}
