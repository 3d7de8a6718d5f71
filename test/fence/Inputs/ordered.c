/* `<` and its kin signal for a quiet NaN, and `==` does not. */
#include "test.h"
#pragma STDC FENV_ACCESS ON

static int was_invalid(volatile int outcome) {
  return !outcome && fetestexcept(FE_INVALID) && !feclearexcept(FE_INVALID);
}

int main(void) {
  double nan = opaque(__builtin_nan("")), one = opaque(1);
  float narrow = nan;
  EXPECT(was_invalid(nan < one) && was_invalid(1 >= nan) && was_invalid(one > narrow + 1));
  EXPECT(!was_invalid(nan == one) && !was_invalid(one > 2));
}
