// The scalar loop takes over at a negative operand of sqrt, so errno is set.
// RUN: %check %s
#include "test.h"
#include <errno.h>
#include <math.h>
#pragma STDC FENV_ACCESS ON

static void roots(double *x, int n) {
  int i = 0;
  for (; i < n; i++)
    x[i] = sqrt(x[i]);
}
// SAYS: loop vectorised

int main(void) {
  double x[32] = {[3] = 9, [21] = -1, [22] = 4};
  errno = 0;
  roots(x, (int)opaque(32));
  EXPECT(errno == EDOM && x[3] == 3 && isnan(x[21]) && x[22] == 2);
}
