// A host stays strict if a helper that changes the mode is forced into it: its arithmetic could move
// between that helper's calls.
// RUN: fenv-outline --force %s -o %t.c 2>&1 | FileCheck %s
// RUN: %clang -O2 %t.c -o %t -lm && %t
// RUN: %gcc -O2 %t.c -o %t -lm && %t
// CHECK: 'upward' uses the floating-point environment and is forced inline, so 'direct' must stay
// CHECK: 'wrapper' uses {{.*}} so 'indirect' must stay
// CHECK: 'plain' uses {{.*}} so 'flattened' must stay
// CHECK-NOT: warning
#include "test.h"

__attribute__((always_inline)) static inline double upward(double a, double b) {
#pragma STDC FENV_ACCESS ON
  fesetround(FE_UPWARD);
  double result = a < b ? a / b : b / a;
  fesetround(FE_TONEAREST);
  return result;
}

static double wrapper(double a, double b) { return upward(a, b); }

static double plain(double a, double b) {
#pragma STDC FENV_ACCESS ON
  fesetround(FE_UPWARD);
  double result = a / b;
  fesetround(FE_TONEAREST);
  return result;
}

static double kept;

static double direct(double a) {
  double third = a / 3;
  kept = upward(a, 7);
  {
#pragma STDC FENV_ACCESS ON
    kept /= 3;
  }
  return third;
}

static double indirect(double a) {
  kept = wrapper(a, 7);
  {
#pragma STDC FENV_ACCESS ON
    kept /= 3;
  }
  return a / 3;
}

__attribute__((flatten)) static double flattened(double a) {
  kept = plain(a, 7);
  {
#pragma STDC FENV_ACCESS ON
    kept /= 3;
  }
  return a / 3;
}

static double freed(double a) {
  kept = plain(a, 7);
  {
#pragma STDC FENV_ACCESS ON
    kept /= 3;
  }
  return a / 3;
}

int main(void) {
  const double third = 0x1.5555555555555p-2;
  EXPECT(direct(opaque(1)) == third && indirect(opaque(1)) == third);
  EXPECT(flattened(opaque(1)) == third && freed(opaque(1)) == third);
}
