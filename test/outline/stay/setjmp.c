// The host jumps back to a setjmp in the region, after the region has ended.
// RUN: %check --warns %s
// SAYS: setjmp.c:{{.*}} warning: {{.*}} [setjmp]
#include "test.h"
#include <setjmp.h>

static double retry(void) {
  jmp_buf again;
  volatile double x = 1;
  {
#pragma STDC FENV_ACCESS ON
    if (setjmp(again))
      x /= 3;
  }
  if (x * 1.5 > 1)
    longjmp(again, 1);
  return x;
}

int main(void) {
  printf("%a\n", retry());
}
// OUT: 0x1.5555555555555p-2
