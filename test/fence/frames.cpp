// A function that only sets the mode may still be inlined. One that may not ends in no jump to
// fesetround, which is slow.
// RUN: %check --only=gcc %s
// RUN: %gxx -O2 -S -o - %t.d/frames.cpp | FileCheck %s --implicit-check-not='jmp{{.*}}fesetround'
// CHECK: call{{.*}}fesetround
// REQUIRES: x86-64
#include "test.h"
#pragma STDC FENV_ACCESS ON

inline void round_upward() { fesetround(FE_UPWARD); }
// TEXT: {{^}}inline void round_upward() { fesetround(FE_UPWARD); }

struct Downward {
  Downward() { fesetround(FE_DOWNWARD); }
  ~Downward() { fesetround(FE_TONEAREST); }
};

void upper(double *x) {
  round_upward();
  *x = 1 / *x;
  fesetround(FE_TONEAREST);
}
// TEXT: FENV_NOINLINE void upper(

void lower(double *x) {
  Downward guard;
  *x = 1 / *x;
}
// TEXT: FENV_NOINLINE void lower(

int main() {
  double high = opaque(3), low = high;
  upper(&high);
  lower(&low);
  EXPECT(high == 0x1.5555555555556p-2 && low == 0x1.5555555555555p-2);
}
