// Each thread has a mode of its own, and sets it for itself.
// REQUIRES: openmp
// RUN: %check %s -- -fopenmp
#include "round.h"

static void divide(double *x, int n) {
#pragma STDC FENV_ROUND FE_UPWARD
  x[0] /= 3;
#pragma omp parallel for num_threads(2)
  for (int i = 1; i < n; i++)
    x[i] /= 3;
}

int main(void) {
  double x[8] = {1, 1, 1, 1, 1, 1, 1, opaque(1)};
  divide(x, 8);
  for (int i = 0; i < 8; i++)
    EXPECT(x[i] == UP);
#pragma omp parallel num_threads(2)
  IS_NEAREST();
}
