// A variable that is bound to a register of the host has no meaning in another function.
// REQUIRES: x86-64
// RUN: %check --warns %s
// SAYS: register-variable.c:{{.*}} warning: {{.*}} [register-variable]
#include "test.h"

static double bound(double x) {
  register long count __asm__("r12") = 3;
  {
#pragma STDC FENV_ACCESS ON
    __asm__("incq %%r12" : "+r"(count));
    x /= count;
  }
  return x * 1.5;
}

int main(void) {
  printf("%g\n", bound(opaque(1)));
}
// OUT: 0.375
