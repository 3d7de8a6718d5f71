// A host whose block stays is fenced as a whole, also against what Clang itself moves.
// RUN: fenv-outline --no-calls --launch %clang -O2 %s -lm -o %t && %t
// RUN: fenv-outline --no-calls --launch %gcc -O2 %s -lm -o %t && %t
#include "test.h"
#include <math.h>

static double kept;

__attribute__((noinline)) static double host(double x, int is_needed) {
  double root = sqrt(fabs(x));
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    kept = is_needed ? root : 0;
    fesetround(FE_TONEAREST);
  }
  return root;
}

int main(void) { EXPECT(host(opaque(3), 1) == 0x1.bb67ae8584caap+0); }
