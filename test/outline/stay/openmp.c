// The region is the block of a sections construct, whose parts must stand directly in it.
// REQUIRES: openmp
// RUN: %check --warns %s -- -fopenmp
// SAYS: openmp.c:{{.*}} warning: {{.*}} [openmp]
#include "test.h"

static double halves(double x) {
  double first, second;
#pragma omp parallel sections num_threads(2)
  {
#pragma STDC FENV_ACCESS ON
    first = x / 2;
#pragma omp section
    second = x / 4;
  }
  return first * second;
}

int main(void) {
  printf("%g\n", halves(opaque(1)));
}
// OUT: 0.125
