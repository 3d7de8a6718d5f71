// An atomic update keeps its form, though its operands may be constants.
// RUN: fenv-outline %s -o %t.c -- -fopenmp && %clang -fopenmp -fsyntax-only %t.c
#pragma STDC FENV_ACCESS ON

double lowered(void) {
  double x = 1.0;
#pragma omp atomic
  x = x - 1.0;
  return x;
}
