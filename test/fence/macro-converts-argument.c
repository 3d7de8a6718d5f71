// A macro may convert each use of its argument to another type, so no cast goes into the argument.
// RUN: fenv-outline --launch %gcc -O2 -Wall -Werror %s -lm -o %t && %t
#define _GNU_SOURCE
#include <math.h>
#pragma STDC FENV_ACCESS ON

#define SAME(x) x
#define SUM(x) (narrow(x) + wide(x))
__attribute__((noinline)) static float narrow(float x) { return x * 0; }
__attribute__((noinline)) static double wide(double x) { return x; }

int main(int count, char **words) {
  volatile double signalling = __builtin_nans("");
  double x = signalling, third = count / 3.0;
  return !words || !issignaling(x) || !SAME(issignaling(x)) || SAME(SUM(third)) != third;
}
