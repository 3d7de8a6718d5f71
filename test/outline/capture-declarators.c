// Some types wrap around the name, among the captures and in the host's return type.
// RUN: %check %s
#include "test.h"

static double third(double x) {
  return x / 3;
}
static double twice(double x) {
  return x * 2;
}

static double (*choose(double function(double), double (*rows)[2],
                       int (*print)(const char *, ...)))(double) {
  FREED();
  double (*table[2])(double) = {third, twice}, (*(*whole)[2])(double) = &table;
  {
#pragma STDC FENV_ACCESS ON
    rows++;
    function = (*whole)[(*rows)[0] / 3 > 1];
    print("%g\n", function(6));
    if (function == twice)
      return table[0];
  }
  return function;
}

int main(void) {
  printf("%g\n", choose(third, (double[2][2]){{0}, {9}}, printf)(9));
  printf("%g\n", choose(twice, (double[2][2]){{0}, {1}}, printf)(12));
}
// OUT: 12
// OUT-NEXT: 3
// OUT-NEXT: 2
// OUT-NEXT: 4
