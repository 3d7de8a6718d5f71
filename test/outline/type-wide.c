// Wide values do not narrow on the way in or out.
// REQUIRES: x86-64
// RUN: %check %s
#include "test.h"

static void wide(long double x, __int128 big) {
  FREED();
  __float128 quad = 1;
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    x /= 3;
    quad /= 3;
    big <<= 70;
    fesetround(FE_TONEAREST);
  }
  printf("%La %d %d\n", x, quad != (long double)quad, (int)(big >> 69));
}

int main(void) {
  wide(opaque(1), 3);
}
// OUT: 0xa.aaaaaaaaaaaaaabp-5 1 6
