// The zero that a conversion to a complex type supplies is a constant that must not be folded.
// RUN: %check %s
#include "test.h"
#include <complex.h>
#include <math.h>
#pragma STDC FENV_ACCESS ON

static double assigned(double a, double b) {
  double complex z = a, w = b;
  return cimag(z - w);
}
static double cast(double a, double b) { return cimag((double complex)a - (double complex)b); }
static double part(double a) { return cimag((double complex)a) - 0.0; }

int main(void) {
  double a = opaque(3), b = opaque(4);
  fesetround(FE_DOWNWARD);
  EXPECT(signbit(assigned(a, b)) && signbit(cast(a, b)) && signbit(part(a)));
}
