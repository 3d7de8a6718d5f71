// A clause in the region copies a variable that can only be passed by pointer.
// REQUIRES: openmp
// SAYS: warning: {{.*}} OpenMP clause copies 'total'{{.*}} [openmp]
// RUN: %check --warns %s -- -fopenmp
#include "test.h"

static double reduce(int n) {
  double total = 0, *alias = &total;
  {
#pragma STDC FENV_ACCESS ON
    *alias = 1;
#pragma omp parallel for reduction(+ : total) num_threads(2)
    for (int i = 0; i < n; i++)
      total += i;
  }
  return total * 1.5;
}

int main(void) {
  printf("%g\n", reduce(4));
}
// OUT: 10.5
