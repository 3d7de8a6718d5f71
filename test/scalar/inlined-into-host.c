// Clang inlines a strict function into a host that stays, so it keeps its call of feclearexcept.
// RUN: fenv-outline --no-calls %s | grep -v ^// | FileCheck %s
#include <fenv.h>

// CHECK:      int beside_region(double *x) {
// CHECK-NOT:  FENV_CLEAR_FLAGS
// CHECK:      int inside_region(double *x) {
// CHECK:      FENV_CLEAR_FLAGS(FE_ALL_EXCEPT);
static int beside_region(double *x) {
#pragma STDC FENV_ACCESS ON
  feclearexcept(FE_ALL_EXCEPT);
  *x *= *x;
  return fetestexcept(FE_ALL_EXCEPT);
}

static int inside_region(double *x) {
#pragma STDC FENV_ACCESS ON
  feclearexcept(FE_ALL_EXCEPT);
  *x *= *x;
  return fetestexcept(FE_ALL_EXCEPT);
}

int host(double *x) {
  int raised;
  {
#pragma STDC FENV_ACCESS ON
    raised = inside_region(x);
  }
  return raised | beside_region(x + 1);
}
