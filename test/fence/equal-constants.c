// The difference of equal numbers is -0 when rounding downward, also if the compiler knows them.
// RUN: %check %s
// RUN: cp %s %t.c && fenv-outline -i %t.c --
// RUN: %clang -O2 %t.c -lm -o %t && %t
#include "test.h"
#include <math.h>
#pragma STDC FENV_ACCESS ON

static double difference(double a, double b) { return a - b; }
#define SPAN(x) ((x) * (0.7 - 0.7))
static double scaled(double x) { return SPAN(x); }
static double nothing(double x) { return x - x; }
static double passed_on(double a, double b) { return a - b; }
static double passes(double a) { return passed_on(a, 2 * a); }
static double half(void) { return 0.5; }
static double pointed(const double *pair) { return pair[0] - pair[1]; }
struct pair {
  double low, high;
};
static double width(struct pair pair) { return pair.high - pair.low; }
static double fused(double a, double b) { return b - a * a; }
static double held(double a, double b) {
  double square = a * a;
  return b - square;
}
// TEXT: FENV_{{UNFOLDED|FENCE_TERM}}(b) - square);
static void fill(double *place) { *place = 4; }
static const double table[] = {3, 3};

int main(void) {
  double one = 1, other = -1;
  fesetround(FE_DOWNWARD);
  EXPECT(signbit(one + other) && signbit(difference(0.5, 0.5)) && signbit(nothing(3)));
  EXPECT(signbit(scaled(opaque(2))));
  double returned = half() - half(), listed = table[0] - table[1];
  EXPECT(signbit(passes(0)) && signbit(returned) && signbit(listed));
  EXPECT(signbit(pointed((double[]){2, 2})) && signbit(width((struct pair){1, 1})));
  double filled;
  fill(&filled);
  filled -= 4;
  EXPECT(signbit(fused(2, 4)) && signbit(held(2, 4)) && signbit(filled));
}
