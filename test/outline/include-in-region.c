// Text that the region includes uses the host's variables and returns from it.
// RUN: %check %s
#include "test.h"

static double steps(double x) {
  FREED();
  double *alias = &x;
  {
#pragma STDC FENV_ACCESS ON
#define STEP(divisor) fesetround(FE_UPWARD), x /= divisor, fesetround(FE_TONEAREST);
#include "Inputs/steps.h"
#undef STEP
  }
  return *alias * 2;
}

int main(void) {
  EXPECT(steps(opaque(-1)) == -0x1.5555555555555p-2);
  EXPECT(steps(opaque(1)) == 0x1.861861861861ap-4);
}
