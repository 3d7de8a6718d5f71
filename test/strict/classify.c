// A function that only classifies numbers is made strict too, or GCC would compare a NaN.
// RUN: fenv-outline --strict=used --explain %s -o %t.c 2>&1 | FileCheck %s
// RUN: fenv-outline --strict=all --explain %s -o %t.c 2>&1 | FileCheck %s
// CHECK: all of 'count' is strict
#define _GNU_SOURCE
#include <fenv.h>
#include <math.h>

static int count(const double *x, int n) {
  int finite = 0;
  for (int i = 0; i < n; i++)
    finite += isfinite(x[i]) != 0;
  return finite;
}

int main(void) {
  double x[64] = {NAN};
  feenableexcept(FE_INVALID);
  return count(x, 64);
}
