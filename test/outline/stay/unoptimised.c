// A fence cannot go inside a macro that names itself, so GCC must not optimise the function.
// SAYS: warning: cannot fence 'weigh'{{.*}} [unoptimised]
// RUN: %check --warns %s
#include "test.h"

static double weight = 0.1;
#define weight (weight * 3)

static double weigh(void) {
#pragma STDC FENV_ACCESS ON
  fesetround(FE_DOWNWARD);
  double lower = weight;
  fesetround(FE_UPWARD);
  double upper = weight;
  fesetround(FE_TONEAREST);
  return upper - lower;
}

int main(void) {
  printf("%a\n", weigh());
}
// OUT: 0x1p-54
