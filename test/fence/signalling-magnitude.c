// GCC takes the magnitude of a float without widening it, so a signalling NaN stays one.
// RUN: %check --only=gcc %s -- -D_GNU_SOURCE -fsignaling-nans
#include "test.h"
#include <math.h>
#pragma STDC FENV_ACCESS ON

static float fused(float a, float b) {
  return __builtin_fmaf(a, a, fabs(b));
}

int main(void) {
  float nan = __builtin_nansf("");
  float magnitude = fabs(nan), sum = nan + 2.0;
  double wide = nan;
  EXPECT(issignaling(magnitude) && !issignaling(sum) && !issignaling(wide));
  EXPECT(fused(2, -3) == 7);
}
