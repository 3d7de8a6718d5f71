// A region may be a statement expression that has a value, or leave from inside one.
// RUN: %check %s
#include "test.h"

static double yields(double x) {
  FREED();
  double upper = 1 + ({
#pragma STDC FENV_ACCESS ON
                   fesetround(FE_UPWARD);
                   double third = x / 3;
                   fesetround(FE_TONEAREST);
                   x = 0;
                   third;
                 });
  {
#pragma STDC FENV_ACCESS ON
    upper += ({
      __label__ out;
      double step = 1;
      if (upper > 2)
        return -upper;
      if (upper > 1)
        goto out;
      step = 2;
    out:
      step / 3;
    });
  }
  return upper + x;
}

int main(void) {
  printf("%a %a %a\n", yields(opaque(1)), yields(opaque(9)), yields(opaque(-1)));
}
// OUT: 0x1.aaaaaaaaaaaabp+0 -0x1p+2 0x1.5555555555556p+0
