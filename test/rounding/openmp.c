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

static void combined(double *x) {
#pragma STDC FENV_ROUND FE_UPWARD
#pragma omp parallel sections num_threads(2)
  {
#pragma omp section
    x[0] /= 3;
#pragma omp section
    {
      IS_NEAREST();
      x[1] /= 3;
    }
  }
#pragma omp parallel num_threads(2)
#pragma omp master taskloop grainsize(1)
  for (int i = 2; i < 4; i++)
    x[i] /= 3;
#pragma omp parallel master taskloop num_threads(2)
  for (int i = 4; i < 6; i++)
    x[i] /= 3;
#pragma omp parallel num_threads(2)
  {
#pragma omp sections
    {
#pragma omp section
      IS_NEAREST();
#pragma omp section
      x[6] /= 3;
    }
#pragma omp single
    {
#pragma omp task
      IS_NEAREST();
      double one = x[7] * 1;
#pragma omp taskwait
      x[7] = one / 3;
    }
  }
}

int main(void) {
  double x[8] = {1, 1, 1, 1, 1, 1, 1, opaque(1)};
  divide(x, 8);
  double y[8] = {1, 1, 1, 1, 1, 1, 1, opaque(1)};
  combined(y);
  for (int i = 0; i < 8; i++)
    EXPECT(x[i] == UP && y[i] == UP);
#pragma omp parallel num_threads(2)
  IS_NEAREST();
}
