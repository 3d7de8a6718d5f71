// A typedef that new code needs may be hidden in the host, by a variable or by another typedef.
// RUN: %check %s
#include "test.h"

typedef double wide;
typedef float real;
static real narrowed;

static double divide(wide a) {
  wide quotient;
  FREED();
  {
    int wide = 3;
    typedef double real;
    {
#pragma STDC FENV_ACCESS ON
      fesetround(FE_DOWNWARD);
      quotient = a / wide;
      narrowed = (real)quotient;
      fesetround(FE_TONEAREST);
    }
  }
  return quotient;
}
// TEXT: narrowed = FENV_FENCE((float)

int main(void) {
  printf("%a\n", divide(opaque(1)));
  printf("%a\n", narrowed);
}
// OUT: 0x1.5555555555555p-2
// OUT: 0x1.555554p-2
