// The source defines a macro that the fences need, so nothing is written.
// RUN: not %fenv-outline %s 2>&1 | FileCheck %s
// CHECK: error: the source defines the macro 'FENV_FENCE'{{.*}} [reserved-name]
#define FENV_FENCE 1

double third(double x) {
#pragma STDC FENV_ACCESS ON
  return x / 3;
}
