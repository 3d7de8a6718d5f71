// The output uses nothing that strict C99 lacks, such as typeof, _Generic or a bare asm.
// RUN: %check %s -- -std=c99 -pedantic-errors
#include "test.h"

static double strict(double x, int n) {
  FREED();
  struct {
    double value;
  } box = {1};
  for (int i = 0; i < n; i++) {
    {
#pragma STDC FENV_ACCESS ON
      fesetround(FE_UPWARD);
      x /= 3;
      box.value += x++;
      fesetround(FE_TONEAREST);
      if (i == 1)
        break;
      if (x < 0)
        return x;
    }
  }
  return x + box.value;
}

int main(void) {
  printf("%a\n", strict(opaque(1), 3));
}
// OUT: 0x1.9c71c71c71c73p+1
