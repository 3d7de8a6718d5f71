// A NaN that is compared with itself raises FE_INVALID, in fenced code, a vector loop
// and a fast path.
// RUN: fenv-outline %s -o %t.c
// RUN: %gcc -O2 %t.c -lm -o %t && %t
// RUN: %gcc -O2 -DFENV_FAST_PATHS=0 %t.c -lm -o %t && %t
#include <fenv.h>
#include <math.h>
#pragma STDC FENV_ACCESS ON

volatile double number = NAN;
double result;

static void fenced(double x) {
  if (x > x)
    result = 1;
}

static void copied(double x) {
  double third = x / 3, most = third;
  if (third > most)
    result = 1;
}

double numbers[64];
static void vectorised(double x) {
  numbers[9] = x;
  for (int i = 0; i < 64; i++) {
    double third = numbers[i] / 3;
    numbers[i] = third < third ? 1 : third;
  }
}

static void merged(double x) {
  fesetround(FE_DOWNWARD);
  result = x / 3;
  fesetround(FE_UPWARD);
  float third = x / 3;
  result = third < third ? 1 : 2;
  fesetround(FE_TONEAREST);
}

static int raises_invalid(void (*function)(double)) {
  feclearexcept(FE_ALL_EXCEPT);
  function(number);
  return fetestexcept(FE_INVALID);
}

int main(void) { return !(raises_invalid(fenced) && raises_invalid(copied) && raises_invalid(vectorised) && raises_invalid(merged)); }
