// Macro bodies read and write locals that the region never names, and the host uses them too.
// RUN: %check %s
#include "test.h"

#define STEP() (total += term, term /= divisor)
#define TWICE(action) \
  do {                \
    action();         \
    action();         \
  } while (0)
#define CURRENT total

static double sum(double divisor) {
  FREED();
  double total = 0, term = 1, *alias = &total;
  STEP();
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    TWICE(STEP);
    CURRENT *= *alias;
    fesetround(FE_TONEAREST);
  }
  STEP();
  return total;
}

int main(void) {
  printf("%a\n", sum(opaque(3)));
}
// OUT: 0x1.0fcd6e9e06525p+1
