// Regions follow and hold one another, with an OFF block between; jumps and writes cross them all.
// RUN: %check %s
#include "test.h"

static double nest(double x) {
  FREED();
  double total = 0;
  {
#pragma STDC FENV_ACCESS ON
    total = x / 3;
  }
  for (int i = 0; i < 4; i++) {
#pragma STDC FENV_ACCESS ON
    double middle = total / 7;
    {
#pragma STDC FENV_ACCESS OFF
      double inner = middle * 2;
      {
#pragma STDC FENV_ACCESS ON
        fesetround(FE_UPWARD);
        total += inner / 3 + middle;
        middle = inner;
        fesetround(FE_TONEAREST);
        if (i == 2)
          break;
      }
    }
    x += middle;
  }
  return total + x;
}

int main(void) {
  printf("%a\n", nest(opaque(1)));
}
// OUT: 0x1.d884511f56753p+0
