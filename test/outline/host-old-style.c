// The host has an identifier list and promoted parameters, and its region calls it.
// RUN: %check %s -- -Wno-deprecated-non-prototype
#include "test.h"

static double halve(double, int);
static double halve(x, depth)
  float x;
  char depth;
{
  FREED();
  { 
#pragma STDC FENV_ACCESS ON
    x /= 3;
    if (depth)
      return halve(x, depth - 1) + sizeof x;
  }
  return x;
}

// A declaration with no prototype would draw -Wstrict-prototypes.
// TEXT: static double undeclared(double);
static double undeclared(x) float x; {
  {
#pragma STDC FENV_ACCESS ON
    return x > 1 ? undeclared(x / 2) : x;
  }
}

int main(void) {
  EXPECT(undeclared(opaque(3)) == 0.75);
  printf("%a\n", halve(opaque(1), 2));
}
// OUT: 0x1.012f684cp+3
