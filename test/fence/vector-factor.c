// GCC would subtract this product by adding its negation, which rounds the other way.
// RUN: %check %s
#include "test.h"
#pragma STDC FENV_ACCESS ON

typedef double pair __attribute__((vector_size(16)));

int main(void) {
  const double a = opaque(0), b = opaque(0.1);
  const pair x = {a, a}, y = {b, b};
  fesetround(FE_UPWARD);
  const pair difference = x - y * 7.0;
  const double product = b * 7.0;
  EXPECT(difference[0] == -product);
}
