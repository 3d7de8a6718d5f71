// The saved mode is changed through a pointer, so setting it again restores nothing.
// SAYS: warning: {{.*}} [mode-outlives-region]
// RUN: %check --warns %s
#include "test.h"

__attribute__((noinline)) static void gap(double a, double b) {
  double nearest = a / b, upper;
  {
#pragma STDC FENV_ACCESS ON
    int mode = fegetround(), *wanted = &mode;
    *wanted = FE_UPWARD;
    fesetround(mode);
    upper = a / b;
  }
  if (upper > 0)
    printf("%a %a\n", nearest, upper);
}

int main(void) {
  gap(opaque(1), opaque(3));
}
// OUT: 0x1.5555555555555p-2 0x1.5555555555556p-2
