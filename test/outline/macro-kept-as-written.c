// A macro call that needs no edit inside it comes out as the user wrote it.
// RUN: %check %s
#include "test.h"

#define SQUARE(x) ((x) * (x))
#define LIMIT 100

static double square(double x) {
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    x = SQUARE(x) /* why */ + LIMIT;
    fesetround(FE_TONEAREST);
  }
  return x;
}
// RUN: %fenv-outline --force --compiler %clang %s | FileCheck %s --check-prefix=KEPT
// KEPT: {{^ *}}x = SQUARE(x) /* why */ + LIMIT;

int main(void) {
  printf("%a\n", square(opaque(0.1)));
}
// OUT: 0x1.900a3d70a3d71p+6
