// A template whose guard has a dependent type is judged by its instances.
// RUN: fenv-outline --force --explain --compiler %clangxx %s -o %t.cpp 2>&1 | FileCheck %s
// RUN: %clangxx -O2 %t.cpp -o %t && %t
// RUN: fenv-outline --force --launch %gxx -O2 %s -o %t && %t
#include "test.h"

struct Bare {
  double divide_up(double a, double b) { return fesetround(FE_UPWARD), a / b; }
};
struct Restoring : Bare {
  int saved = fegetround();
  ~Restoring() { fesetround(saved); }
};

template <class Rounding> __attribute__((noinline)) double gap(double a, double b) {
  double upper;
  {
    // CHECK: :[[@LINE+1]]:1: remark: {{.*}}[outlined]
#pragma STDC FENV_ACCESS ON
    Rounding rounding;
    upper = rounding.divide_up(a, b);
  }
  return upper - a / b;
}

template <class Rounding> __attribute__((noinline)) double leaks(double a, double b) {
  double upper;
  {
    // CHECK: :[[@LINE+1]]:1: warning: {{.*}}[mode-outlives-region]
#pragma STDC FENV_ACCESS ON
    Rounding rounding;
    upper = rounding.divide_up(a, b);
  }
  return upper * 2;
}

int main() {
  EXPECT(gap<Restoring>(opaque(1), opaque(3)) == 0x1p-54);
  EXPECT(leaks<Restoring>(opaque(1), opaque(3)) == leaks<Bare>(opaque(1), opaque(3)));
}
