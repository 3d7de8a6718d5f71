// A macro that names itself cannot be written out, and the capture's name is inside it.
// SAYS: warning: {{.*}} the macro names itself{{.*}} [macro]
// RUN: %check --warns %s
#include "test.h"

static double weigh(double weight) {
  double *alias = &weight;
#define weight (weight * 2)
  {
#pragma STDC FENV_ACCESS ON
    *alias = 1 / weight;
  }
  return weight * 1.5;
}

int main(void) {
  printf("%g\n", weigh(opaque(2)));
}
// OUT: 0.75
