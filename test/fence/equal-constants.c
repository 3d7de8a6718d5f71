// The difference of equal numbers is -0 when rounding downward, also if the compiler knows them.
// RUN: %check %s
// RUN: cp %s %t.c && fenv-outline -i %t.c -- -I %S/../Inputs
// RUN: %clang -O2 %t.c -lm -o %t && %t
#include "test.h"
#include <math.h>
#pragma STDC FENV_ACCESS ON

static double difference(double a, double b) { return a - b; }
#define SPAN(x) ((x) * (0.7 - 0.7))
static double scaled(double x) { return SPAN(x); }
static double nothing(double x) { return x - x; }

int main(void) {
  double one = 1, other = -1;
  fesetround(FE_DOWNWARD);
  EXPECT(signbit(one + other) && signbit(difference(0.5, 0.5)) && signbit(nothing(3)));
  EXPECT(signbit(scaled(opaque(2))));
}
