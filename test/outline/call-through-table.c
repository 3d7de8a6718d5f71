// An optimiser sees through a constant table of functions, and would then merge the two calls.
// RUN: %check %s
#include "test.h"

static double third(double x) { return x / 3; }
static double (*const TABLE[])(double) = {third};

__attribute__((noinline)) static double width(double x) {
  double low, high;
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_DOWNWARD);
    low = TABLE[0](x);
    fesetround(FE_UPWARD);
    high = (*TABLE[0])(x);
    fesetround(FE_TONEAREST);
  }
  return high - low;
}

int main(void) { printf("%a\n", width(opaque(1))); }
// OUT: 0x1p-54
