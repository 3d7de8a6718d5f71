// A region grows over the statements around it that use the environment.
// RUN: %check %s
#include "test.h"

// SAYS: grow.c:[[@LINE+6]]:3: remark: {{.*}}with the statements around it that use the environment
// TEXT: double around_fenv_1(double a, double b, const int old)
__attribute__((noinline)) static double around(double a, double b) {
  FREED();
  double nearest = a / b, upper;
  const int old = fegetround();
  fesetround(FE_UPWARD);
  {
#pragma STDC FENV_ACCESS ON
    upper = a / b;
  }
  fesetround(old);
  return upper - nearest;
}

// A block that needs all of its statements gets only the pragma.
__attribute__((noinline)) static double whole_block(double a, double b) {
  FREED();
  double nearest = a / b, upper = 0;
  if (b > 0) {
    fesetround(FE_UPWARD);
    {
#pragma STDC FENV_ACCESS ON
      upper = a / b;
    }
    fesetround(FE_TONEAREST);
  }
  return upper - nearest;
}

// The new block goes on to the last use of what it declares, and of what may be pointed to.
__attribute__((noinline)) static double declared(double a, double b) {
  FREED();
  double *kept;
  feclearexcept(FE_ALL_EXCEPT);
  double half = a / 2, pair[2] = {b, b};
  kept = pair;
  {
#pragma STDC FENV_ACCESS ON
    half /= 2;
  }
  int raised = fetestexcept(FE_INEXACT);
  a = half + raised;
  return a + kept[1];
}

int main(void) {
  EXPECT(around(opaque(1), opaque(3)) == 0x1p-54);
  EXPECT(whole_block(opaque(1), opaque(3)) == 0x1p-54);
  EXPECT(declared(opaque(1), opaque(3)) == 3.25);
}
