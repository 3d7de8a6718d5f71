// An asm statement may jump to a label of the host.
// REQUIRES: x86-64
// RUN: %check --warns %s
// SAYS: asm-goto.c:{{.*}} warning: {{.*}} [label-address]
#include "test.h"

static double leap(double x) {
  {
#pragma STDC FENV_ACCESS ON
    x /= 4;
    __asm__ goto("jmp %l0" :: ::done);
  }
  x = 0;
done:
  return x * 1.5;
}

int main(void) {
  printf("%g\n", leap(opaque(1)));
}
// OUT: 0.375
