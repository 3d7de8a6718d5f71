// Regions call their own host, which has no prototype, and each call has its own locals.
// RUN: %check %s
#include "test.h"

static double fraction(int depth) {
  FREED();
  double own = depth, rest = 1;
  {
#pragma STDC FENV_ACCESS ON
    if (depth)
      rest = fraction(depth - 1);
    fesetround(FE_UPWARD);
    own += 1 / (rest + 2);
    fesetround(FE_TONEAREST);
  }
  return own;
}

int main(void) {
  printf("%a\n", fraction(4));
}
// OUT: 0x1.0c3ae4ed7a103p+2
