// A register variable has no address, even when several change and the region has two ways out.
// RUN: %check %s
#include "test.h"

static double climb(register double x, register int steps) {
  FREED();
  register double total = 0;
  register struct {
    double last;
  } state = {0};
  while (steps) {
    {
#pragma STDC FENV_ACCESS ON
      total += x / 3;
      x *= 2;
      state.last = x;
      if (--steps == 2)
        break;
    }
    total *= 1.5;
  }
  return total + x + steps + state.last;
}

int main(void) {
  printf("%a %a\n", climb(opaque(1), 2), climb(opaque(1), 5));
}
// OUT: 0x1.38p+3 0x1.5155555555555p+4
