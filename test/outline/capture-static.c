// A static local is one object, whether the host or the region declares it, also under recursion.
// RUN: %check %s
#include "test.h"

static double count(int depth) {
  FREED();
  static double outer = 1;
  {
#pragma STDC FENV_ACCESS ON
    static int calls;
    static double *const address = &outer;
    outer /= 3;
    calls++;
    if (depth)
      count(depth - 1);
    printf("%d %a %d\n", calls, outer, address == &outer);
  }
  return outer;
}

static double other(void) {
  FREED();
  static double outer = 8;
  {
#pragma STDC FENV_ACCESS ON
    outer /= 2;
  }
  return outer;
}

int main(void) {
  count(1);
  other();
  printf("%g\n", other());
  count(0);
}
// OUT: 2 0x1.c71c71c71c71cp-4 1
// OUT-NEXT: 2 0x1.c71c71c71c71cp-4 1
// OUT-NEXT: 2
// OUT-NEXT: 3 0x1.2f684bda12f68p-5 1
