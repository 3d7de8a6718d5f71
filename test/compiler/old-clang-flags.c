// With -frounding-math alone Clang 14 merges the divisions, so the file gets a pragma.
// REQUIRES: clang-14, x86-64
// RUN: clang-14 -O2 -frounding-math %s -lm -o %t && not %t
// RUN: fenv-outline --launch clang-14 -O2 -frounding-math -Wall -Werror %s -lm -o %t && %t
#include <fenv.h>

static double divide(double a, double b) { return a / b; }

__attribute__((noinline)) double gap(double a, double b) {
  fesetround(FE_DOWNWARD);
  double low = divide(a, b);
  fesetround(FE_UPWARD);
  double high = divide(a, b);
  fesetround(FE_TONEAREST);
  return high - low;
}

int main(void) {
  volatile double one = 1;
  return gap(one, 3) != 0x1p-54 || __LINE__ != 20;
}
