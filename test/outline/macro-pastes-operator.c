// The operator itself may come from a macro, by pasting.
// RUN: %check %s
#include "test.h"

#define JOIN(a, b) a##b

static double update(double x) {
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    x JOIN(/, =) 3;
    fesetround(FE_TONEAREST);
  }
  return x;
}

int main(void) {
  printf("%a\n", update(opaque(1)));
}
// OUT: 0x1.5555555555556p-2
