// The operations on complex numbers that treat each part by itself.
// RUN: %check %s -- -I%S/Inputs -fno-strict-aliasing -ffp-contract=off
#include "compare.h"
#include <complex.h>
#pragma STDC FENV_ACCESS ON

typedef double complex Complex;
#define ARRAYS Complex *y = (Complex *)out; const Complex *x = (const Complex *)a

TWINS(axpy, int, ARRAYS; for (i = 0; i < n / 2; i++) y[i] += s->scale * x[i];)
TWINS(mixed, int, ARRAYS; for (i = 0; i < n / 2; i++) {
  Complex z = creal(x[i]);
  y[i] = 4.0 - conj(x[i]) / cimag(x[i]) + -z;
})
// SAYS-COUNT-2: loop vectorised

int main(void) {
  EXPECT(AGREE(axpy));
  EXPECT(AGREE(mixed));
}
