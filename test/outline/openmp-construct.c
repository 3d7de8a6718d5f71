// Clauses inside the region name captures, and a clause takes a variable, not an expression.
// REQUIRES: openmp
// RUN: %check %s -- -fopenmp
#include "test.h"

static void reduce(int n, int threads) {
  FREED();
  double total = 0, step = 0.25, last = 0;
  {
#pragma STDC FENV_ACCESS ON
    step /= 2;
#pragma omp parallel for reduction(+ : total) firstprivate(step) lastprivate(last) \
    num_threads(threads)
    for (int i = 0; i < n; i++)
      total += last = i * step;
  }
  printf("%g %g\n", total, last);
}

int main(void) {
  reduce(16, 2);
}
// OUT: 15 1.875
