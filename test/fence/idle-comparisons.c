// A comparison signals for a NaN even where its outcome can change nothing.
// RUN: %check %s
#include "test.h"
#pragma STDC FENV_ACCESS ON

static double same_arms(double x, double y) {
  y = y * x;
  return x / (0.5 < y ? x : x);
}

static double overruled(double x, double y, int wanted) {
  if (y < x && wanted)
    x = x / 3;
  return x;
}

int main(void) {
  double nan = opaque(__builtin_nan(""));
  feclearexcept(FE_ALL_EXCEPT);
  EXPECT(same_arms(opaque(2), nan) == 1 && fetestexcept(FE_INVALID));
  feclearexcept(FE_ALL_EXCEPT);
  EXPECT(overruled(opaque(2), nan, 0) == 2 && fetestexcept(FE_INVALID));
}
