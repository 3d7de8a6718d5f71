// Reaching the end of main returns 0, but the same is not true of a function made from its region.
// RUN: %check %s
#include "test.h"

int main(int argc, char **argv) {
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    double third = argc / 3.0;
    fesetround(FE_TONEAREST);
    printf("%a\n", third);
    if (argv[argc])
      return 1;
  }
}
// OUT: 0x1.5555555555556p-2
