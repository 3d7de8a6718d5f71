// A function of the library follows the mode under each of its names.
// RUN: %check %s
// RUN: %check %s -- -fno-math-errno
#include "test.h"
#include <float.h>
#include <tgmath.h>
#pragma STDC FENV_ACCESS ON

static void wrap(double *x, int n) {
  for (int i = 0; i < n; i++)
    x[i] = isless(x[i], 0) ? -x[i] : x[i];
}

int main(void) {
  double x = opaque(-0.3), values[32] = {[9] = NAN};
  fesetround(FE_DOWNWARD);
  EXPECT(rint(x) == -1 && (rint)(x) == -1 && __builtin_rint(x) == -1 && rint((float)x) == -1);
  EXPECT(FLT_ROUNDS == 3);
  double low = cbrt(-x);
  feclearexcept(FE_ALL_EXCEPT);
  double whole = floor(floor(-x));
  wrap(values, (int)opaque(32));
  EXPECT(!fetestexcept(FE_ALL_EXCEPT) && !signbit(whole));
  fesetround(FE_UPWARD);
  EXPECT(low != cbrt(-x));
}
