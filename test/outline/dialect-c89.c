/* The output is C89 too: declarations come first, and no aggregate is initialised at run time.
RUN: %check %s -- -std=c89 -pedantic-errors
*/
#include "test.h"

static double classic(double x, int n) {
  double low = 0, high = 0;
  int i;
  FREED();
  for (i = 0; i < n; i++) {
#pragma STDC FENV_ACCESS ON
    int mode = fegetround();
    fesetround(FE_DOWNWARD);
    low += x / 3;
    fesetround(FE_UPWARD);
    high += x++ / 3;
    fesetround(mode);
    if (x < 0)
      return low;
    if (i == 1)
      break;
  }
  return high - low;
}

int main(void) {
  EXPECT(classic(opaque(1), 5) > 0);
  EXPECT(classic(opaque(-6), 5) == -2);
  return 0;
}
