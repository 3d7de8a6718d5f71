// The sign of an update does not run into an operand that is written right after it.
// RUN: %check %s
// RUN: fenv-outline %s -o %t.c -- -I %S/../Inputs 2>&1 | count 0
#include "test.h"
#pragma STDC FENV_ACCESS ON

static void update(double *x, const double *y) {
  // clang-format off
  x[0]-=-*y;
  x[1]+=+*y;
  x[2]/=*y;
  // clang-format on
}

int main(void) {
  double x[] = {1, 2, 6};
  const double y = opaque(3);
  update(x, &y);
  EXPECT(x[0] == 4 && x[1] == 5 && x[2] == 2);
}
