// An operation in a macro's argument may start or end with one of the system's constants.
// RUN: %check %s
#include "test.h"
#include <float.h>
#include <math.h>
#pragma STDC FENV_ACCESS ON

#define KEEP(x) keep(x, 0)
static double keep(double x, int unused) { return (void)unused, x; }

static double third(void) { return KEEP(M_PI / 3); }
static double inverse(void) { return KEEP(1 / M_PI); }

int main(void) {
  fesetround(FE_UPWARD);
  double third_up = third(), inverse_up = inverse();
  fesetround(FE_DOWNWARD);
  EXPECT(third() < third_up && inverse() < inverse_up);
  feclearexcept(FE_ALL_EXCEPT);
  int kind = fpclassify(DBL_MIN / 3);
  EXPECT(kind == FP_SUBNORMAL && fetestexcept(FE_UNDERFLOW));
}
