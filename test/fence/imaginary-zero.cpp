// A cast to a complex type is fenced in C++ too, where it has a conversion of its own inside.
// RUN: fenv-outline --launch %gxx -O2 %s -o %t && %t
#include "test.h"
#include <cmath>
#pragma STDC FENV_ACCESS ON

typedef _Complex double Complex;

int main() {
  double a = opaque(3), b = opaque(4);
  fesetround(FE_DOWNWARD);
  EXPECT(std::signbit(__imag__(Complex(a) - static_cast<Complex>(b))));
}
