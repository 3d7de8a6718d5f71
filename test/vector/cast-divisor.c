// A reciprocal does not go inside a cast.
// RUN: %check %s
#include "test.h"
#pragma STDC FENV_ACCESS ON

static double product(const double *x, int n) {
  double p = 3;
  for (int i = 0; i < n; i++)
    p *= x[i] / (int)2 * (x[i] / -(int)4);
  return p;
}

int main(void) {
  double x[1] = {3};
  EXPECT(product(x, 1) == -3.375);
}
