// The region restores the mode at its end, but a break skips that.
// RUN: %check --warns %s
// SAYS: mode-leaks-on-one-path.c:{{.*}} warning: {{.*}} [mode-outlives-region]
#include "test.h"

__attribute__((noinline)) static void gap(double a, double b) {
  double nearest = a / b, upper;
  do {
    {
#pragma STDC FENV_ACCESS ON
      fesetround(FE_UPWARD);
      upper = a / b;
      if (upper > 0)
        break;
      fesetround(FE_TONEAREST);
    }
    return;
  } while (0);
  printf("%a %a\n", nearest, upper);
}

int main(void) {
  gap(opaque(1), opaque(3));
}
// OUT: 0x1.5555555555555p-2 0x1.5555555555556p-2
