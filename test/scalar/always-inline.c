// A function that is inlined into ordinary code keeps its call of feclearexcept.
// RUN: %check %s
#include "test.h"

__attribute__((always_inline)) static inline int flags_of_half(double *x) {
#pragma STDC FENV_ACCESS ON
  feclearexcept(FE_ALL_EXCEPT);
  // TEXT: flags_of_half(double
  // TEXT-NOT: FENV_CLEAR_FLAGS
  // TEXT: puts("cleared")
  puts("cleared");
  *x /= 2;
  return fetestexcept(FE_ALL_EXCEPT);
}

int main(void) {
  double x = opaque(1);
  EXPECT(flags_of_half(&x) == 0 && x == 0.5);
}
