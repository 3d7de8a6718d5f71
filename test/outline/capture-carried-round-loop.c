// Only the region reads these variables, but it does so on the next pass of a loop or a goto.
// RUN: %check %s
#include "test.h"

static void series(double x) {
  FREED();
  double total = 0, previous;
  for (int i = 0; i < 3; i++) {
    printf("pass %d\n", i);
    {
#pragma STDC FENV_ACCESS ON
      fesetround(FE_UPWARD);
      total += x / 3 + (i ? previous : 0);
      previous = total / 7;
      fesetround(FE_TONEAREST);
      printf("%a\n", total);
    }
  }
  int passes = 0;
  double product = 1;
again: {
#pragma STDC FENV_ACCESS ON
  product *= x / 3;
  printf("%a\n", product);
}
  if (++passes < 2)
    goto again;
}

int main(void) {
  series(opaque(1));
}
// OUT: pass 0
// OUT-NEXT: 0x1.5555555555556p-2
// OUT-NEXT: pass 1
// OUT-NEXT: 0x1.6db6db6db6db8p-1
// OUT-NEXT: pass 2
// OUT-NEXT: 0x1.26501bdd2b89bp+0
// OUT-NEXT: 0x1.5555555555555p-2
// OUT-NEXT: 0x1.c71c71c71c71cp-4
