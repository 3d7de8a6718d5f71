// An arm that only GCC takes uses a variable which the parse does not see the region use.
// RUN: %check --warns %s
// SAYS: unseen-code.c:{{.*}} warning: {{.*}} [unseen-code]
#include "test.h"

static double either(double x) {
  double for_clang = 3, for_gcc = 3;
  (void)for_clang, (void)for_gcc;
  {
#pragma STDC FENV_ACCESS ON
#ifdef __clang__
    x /= for_clang;
#else
    x /= for_gcc;
#endif
  }
  return x * 1.5;
}

int main(void) {
  printf("%g\n", either(opaque(6)));
}
// OUT: 3
