// Clang contracts `c - a * b` even with no fma to use. A fast path gives the same bits.
// RUN: fenv-outline %s -o %t.c
// RUN: %clang -O2 -DFENV_FAST_PATHS=0 %t.c -lm -o %t && %t > %t.slow
// RUN: %clang -O2 %t.c -lm -o %t && %t | diff %t.slow -
#include <fenv.h>
#include <stdio.h>
#pragma STDC FENV_ACCESS ON

volatile double a = 0.1, b = 3.3, c = 0.33;


static double subtracted(double a, double b, double c) {
  fesetround(FE_UPWARD);
  c = c - a * b;
  fesetround(FE_TONEAREST);
  return c;
}

static double negated(double a, double b, double c) {
  fesetround(FE_UPWARD);
  c = -(a * b) + c;
  fesetround(FE_TONEAREST);
  return c;
}

static double two_products(double a, double b, double c) {
  fesetround(FE_UPWARD);
  c = c * a - a * b;
  fesetround(FE_TONEAREST);
  return c;
}

int main(void) {
  printf("%a %a %a\n", subtracted(a, b, c), negated(a, b, c), two_products(a, b, b));
}
