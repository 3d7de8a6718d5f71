// Values that the region only reads arrive by value, each with its own type.
// RUN: %check %s
#include "test.h"

static double scale(float a, long double b, unsigned char shift, _Bool negate) {
  FREED();
  double result;
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    result = (negate ? -a : a) / b * (1 << shift);
    printf("%zu %zu\n", sizeof a, sizeof shift);
    fesetround(FE_TONEAREST);
  }
  return result;
}
// IR: define internal {{.*}} @scale_fenv_1(
// IR-NOT: ptr
// IR-SAME: {

int main(void) {
  printf("%a %a\n", scale(1, 3, 2, 0), scale(1, 3, 2, 1));
}
// OUT: 4 1
// OUT-NEXT: 4 1
// OUT-NEXT: 0x1.5555555555556p+0 -0x1.5555555555555p+0
