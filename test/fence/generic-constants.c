// The macros of <tgmath.h> convert their operands by casts that no fence can go around.
// RUN: %check %s
// RUN: %check --compiler=%gcc --only=gcc %s
#include "test.h"
#include <tgmath.h>
#pragma STDC FENV_ACCESS ON

static double sum(void) { return fma(0.1f, 0.1f, 1); }
static double root(void) { return pow(2, 0.5f); }

int main(void) {
  fesetround(FE_UPWARD);
  double sum_up = sum(), root_up = root();
  fesetround(FE_DOWNWARD);
  EXPECT(sum() < sum_up && root() < root_up);
}
