// A region keeps the contraction of its own place: not an earlier block's, nor a later one's.
// REQUIRES: avx2
// RUN: %check --only=clang %s -- -mfma -ffp-contract=on
#include "test.h"

static void inherits_off(double a, double b) {
#pragma STDC FP_CONTRACT OFF
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    printf("%a\n", a * a - b);
  }
  {
#pragma clang fp contract(on)
    {
#pragma STDC FENV_ACCESS ON
      printf("%a\n", a * a - b);
    }
  }
}

static void after_off(double a, double b) {
  FREED();
  {
#pragma STDC FP_CONTRACT OFF
    printf("%a\n", a * a - b);
  }
  {
#pragma STDC FENV_ACCESS ON
    printf("%a\n", a * a - b);
  }
}

#pragma STDC FP_CONTRACT OFF

int main(void) {
  double a = opaque(1 + 0x1p-30);
  inherits_off(a, a * a);
  after_off(a, a * a);
}
// OUT: 0x0p+0
// OUT-NEXT: 0x1p-60
// OUT-NEXT: 0x0p+0
// OUT-NEXT: 0x1p-60
