// Complex values keep both parts, and assigning to one part changes the variable.
// RUN: %check %s
#include "test.h"
#include <complex.h>

static void parts(double complex z, float complex w) {
  FREED();
  double complex sum;
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    __real__ z /= 3;
    __imag__ w = __real__ z;
    sum = z + w * 0.1f;
    fesetround(FE_TONEAREST);
  }
  printf("%a %a %a %a\n", creal(z), cimagf(w), creal(sum), cimag(sum));
}

int main(void) {
  parts(opaque(1) + 2 * I, 3);
}
// OUT: 0x1.5555555555556p-2 0x1.555556p-2 0x1.444444aaaaaabp-1 0x1.04444448p+1
