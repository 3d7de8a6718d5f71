// A fast path in an outlined function reaches a variable whose address a helper takes.
// RUN: %check %s
#include "test.h"

double total = 100;
static inline double bump(double *x) { return *x += 1, 3; }

static double upper(double total) {
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    double by = bump(&total);
    total /= by;
    fesetround(FE_TONEAREST);
  }
  return total;
}

int main(void) { EXPECT(upper(opaque(0)) == 0x1.5555555555556p-2 && total == 100); }
