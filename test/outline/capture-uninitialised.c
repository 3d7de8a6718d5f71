// A variable that has no value yet is never read to pass it in, even if it may stay unset.
// RUN: %check %s -- -Werror=uninitialized
#include "test.h"

static void bounds(double a, double b, int wanted) {
  FREED();
  double lower, upper, width, never;
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_DOWNWARD);
    lower = a / b;
    fesetround(FE_UPWARD);
    upper = a / b;
    if (wanted)
      width = upper - lower;
    fesetround(FE_TONEAREST);
    printf("%zu\n", sizeof never);
  }
  printf("%a %a\n", lower, upper);
  if (wanted)
    printf("%a\n", width);
}

int main(void) {
  bounds(opaque(1), 3, 0);
  bounds(opaque(2), 3, 1);
}
// OUT: 8
// OUT-NEXT: 0x1.5555555555555p-2 0x1.5555555555556p-2
// OUT-NEXT: 8
// OUT-NEXT: 0x1.5555555555555p-1 0x1.5555555555556p-1
// OUT-NEXT: 0x1p-53
