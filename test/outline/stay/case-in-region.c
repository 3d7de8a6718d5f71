// The region holds a case label of a switch that is outside it.
// RUN: %check --warns %s
// SAYS: case-in-region.c:{{.*}} warning: {{.*}} [second-entry]
#include "test.h"

static double dispatch(double x, int which) {
  switch (which) {
  case 0: {
#pragma STDC FENV_ACCESS ON
    x /= 3;
    /* fall through */
  case 1:
    fesetround(FE_UPWARD);
    x /= 7;
    fesetround(FE_TONEAREST);
  }
  }
  return x * 1.5;
}

int main(void) {
  printf("%a %a\n", dispatch(opaque(1), 0), dispatch(opaque(1), 1));
}
// OUT: 0x1.2492492492492p-4 0x1.b6db6db6db6dcp-3
