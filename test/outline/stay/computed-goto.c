// The region jumps through a table of the host's label addresses.
// RUN: %check --warns %s
// SAYS: computed-goto.c:{{.*}} warning: {{.*}} [label-address]
#include "test.h"

static double thread(double x, int which) {
  static void *const targets[] = {&&negate, &&done};
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    x /= 3;
    fesetround(FE_TONEAREST);
    goto *targets[which];
  }
negate:
  x = -x;
done:
  return x * 1.5;
}

int main(void) {
  printf("%a %a\n", thread(opaque(1), 0), thread(opaque(1), 1));
}
// OUT: -0x1p-1 0x1p-1
