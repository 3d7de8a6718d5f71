// Clang does not warn that it cannot vectorise a loop which the tool has made strict.
// RUN: fenv-outline --launch %clang -O2 -fopenmp-simd -Werror -c %s -o %t.o 2>&1 | count 0
#include <fenv.h>

double dot(const double *x, const double *y, int n) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += x[i] * y[i];
  return sum;
}

double upper(const double *x, int n) {
#pragma STDC FENV_ACCESS ON
  fesetround(FE_UPWARD);
  double sum = dot(x, x, n);
  fesetround(FE_TONEAREST);
  return sum;
}
