// A <tgmath.h> call rounds in the region's mode, though Clang's header makes it an inline function.
// RUN: %check %s
#include "test.h"
#include <tgmath.h>

static float root(float x) {
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    x = sqrt(x);
    fesetround(FE_TONEAREST);
  }
  return x;
}

int main(void) {
  printf("%a\n", root(2));
}
// OUT: 0x1.6a09e8p+0
