// A parameter that is set to the default on one path may hold any mode on the other.
// SAYS: warning: {{.*}} [mode-outlives-region]
// RUN: %check --warns %s
#include "test.h"

static double third(double x, int mode) {
  double nearest = x / 3;
  if (mode < 0)
    mode = FE_TONEAREST;
  {
#pragma STDC FENV_ACCESS ON
    fesetround(mode);
    x /= 3;
  }
  return x - nearest;
}

int main(void) { printf("%a\n", third(opaque(1), -1)); }
// OUT: 0x0p+0
