// Regions grow on each side of a host's loop, and past labels that only they jump to.
// RUN: %check %s
#include "test.h"

// SAYS-COUNT-2: remark: {{.*}}with the statements around it that use the environment
__attribute__((noinline)) static double both_sides(double *x, int n, double b) {
  double lower, upper;
  fesetround(FE_DOWNWARD);
  {
#pragma STDC FENV_ACCESS ON
    lower = x[0] / b;
  }
  fesetround(FE_TONEAREST);
  for (int i = 1; i < n; i++) {
    FREED();
    x[i] /= b;
  }
  fesetround(FE_UPWARD);
  {
#pragma STDC FENV_ACCESS ON
    upper = x[0] / b;
  }
  fesetround(FE_TONEAREST);
  return upper - lower;
}

__attribute__((noinline)) static double labelled(double a, double b, int kind) {
  FREED();
  double nearest = a / b, upper = 0;
  switch (kind) {
  case 1:
    fesetround(FE_UPWARD);
    if (b == 0)
      goto restore;
    {
#pragma STDC FENV_ACCESS ON
      upper = a / b;
    }
  restore:
    fesetround(FE_TONEAREST);
    break;
  }
  return upper - nearest;
}

int main(void) {
  double x[] = {opaque(1), opaque(1)};
  EXPECT(both_sides(x, 2, opaque(3)) == 0x1p-54 && x[1] == 0x1.5555555555555p-2);
  EXPECT(labelled(opaque(1), opaque(3), 1) == 0x1p-54);
}
