// A macro that is written out on one line draws no warning of its indentation.
// RUN: %check %s -- -Wmisleading-indentation
#include "test.h"

#define REDUCE(v)                                                                                  \
  if (v > 8)                                                                                       \
    v = 8;                                                                                         \
  v /= 2;                                                                                          \
  if (v < 0)                                                                                       \
  return 1

static double reduce(double x) {
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    REDUCE(x);
  }
  return x;
}

int main(void) {
  EXPECT(reduce(opaque(9)) == 4 && reduce(opaque(-1)) == 1);
}
