// In a loop that stays scalar, constants are converted and inverted where that changes nothing.
// RUN: %check %s
#include "test.h"
#pragma STDC FENV_ACCESS ON

static double damp(double x, float y, int n) {
  x = x / 2;
  // TEXT: x = FENV_FENCE(FENV_FENCE(x) / 2);
  for (int i = 0; i < n; i++) {
    x = x / 4;
    // TEXT: x = FENV_FENCE(x) * 0.25;
    x = x / 2 + 3;
    // TEXT: x = x / 2.0 + 3.0;
    y = y / -8 * 16777217;
    // TEXT: FENV_FENCE(y) * {{.*}}-0.125f) * {{.*}}16777217
    x = x * -0 + x;
    // TEXT: -0)
  }
  return x + y;
}
// SAYS: loop not vectorised: {{.*}}; 4 constants simplified

int main(void) { printf("%a\n", damp(opaque(16), (float)opaque(0), 1)); }
// OUT: 0x1p+2
