// fesetround restores the direction, but not the other bits of the control register.
// REQUIRES: x86-64
// SAYS: warning: {{.*}} [mode-outlives-region]
// RUN: %check --warns %s
#include "test.h"
#include <xmmintrin.h>

__attribute__((noinline)) static void tiny(double a, double b) {
  double gradual = a / b, flushed;
  {
#pragma STDC FENV_ACCESS ON
    _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON);
    flushed = a / b;
    fesetround(FE_TONEAREST);
  }
  if (flushed == 0)
    printf("%a\n", gradual);
}

int main(void) {
  tiny(opaque(1e-300), opaque(1e10));
}
// OUT: 0x0.012688b70e62bp-1022
