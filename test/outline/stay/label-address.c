// The region takes the address of a label of the host, which the host then jumps to.
// RUN: %check --warns %s
// SAYS: label-address.c:{{.*}} warning: {{.*}} [label-address]
#include "test.h"

static double choose(double x) {
  void *next;
  {
#pragma STDC FENV_ACCESS ON
    next = x / 3 > 1 ? &&large : &&small;
  }
  goto *next;
large:
  x = -x;
small:
  return x * 1.5;
}

int main(void) {
  printf("%g %g\n", choose(opaque(1)), choose(opaque(9)));
}
// OUT: 1.5 -13.5
