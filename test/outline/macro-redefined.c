// Macros change before, inside and after the region, so its text fits neither above nor below.
// RUN: %check %s
#include "test.h"

#define DIVISOR 3
#define GONE 1

static double redefine(double x) {
  FREED();
  x += DIVISOR + GONE;
#undef DIVISOR
#define DIVISOR 7
#undef GONE
  double GONE = 2;
  {
#pragma STDC FENV_ACCESS ON
    x /= DIVISOR + GONE;
#pragma push_macro("DIVISOR")
#undef DIVISOR
#define DIVISOR 11
#define BORN 13
    x /= DIVISOR;
  }
  x += DIVISOR + BORN;
#pragma pop_macro("DIVISOR")
#undef BORN
  return x;
}

int main(void) {
  printf("%a %d\n", redefine(opaque(1)), DIVISOR);
}
// OUT: 0x1.80cede62433b8p+4 7
