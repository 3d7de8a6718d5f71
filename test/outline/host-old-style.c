// The host has an identifier list and promoted parameters, and its region calls it.
// RUN: %check %s -- -Wno-deprecated-non-prototype
#include "test.h"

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

int main(void) {
  printf("%a\n", halve(opaque(1), 2));
}
// OUT: 0x1.012f684cp+3
