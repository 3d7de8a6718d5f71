// A fenced comparison still fits any type, as far as -Wconversion can tell.
// RUN: %check %s -- -Wconversion
#include "test.h"
#include <stddef.h>
#pragma STDC FENV_ACCESS ON

int main(void) {
  size_t count = 0;
  double one = opaque(1);
  count += one > 0;
  count = count + (one > 2);
  unsigned char small = one > 0;
  float real = (one > 0);
  EXPECT(count == 1 && small == 1 && real == 1);
}
