// The host jumps to a label in the middle of the region.
// RUN: %check --warns %s
// SAYS: goto-into-region.c:{{.*}} warning: {{.*}} [second-entry]
#include "test.h"

static double enter(double x, int skip) {
  if (skip)
    goto middle;
  {
#pragma STDC FENV_ACCESS ON
    x /= 3;
  middle:
    fesetround(FE_UPWARD);
    x /= 7;
    fesetround(FE_TONEAREST);
  }
  return x * 1.5;
}

int main(void) {
  printf("%a %a\n", enter(opaque(1), 0), enter(opaque(1), 1));
}
// OUT: 0x1.2492492492492p-4 0x1.b6db6db6db6dcp-3
