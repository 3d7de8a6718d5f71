// A variable whose address is only inspected keeps every qualifier.
// RUN: %check %s
#include "test.h"

static void inspect(double *restrict p) {
  volatile double v = 1;
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    EXPECT(_Generic(&v, volatile double *: 1, default: 0));
    EXPECT(_Generic(&p, double *restrict *: 1, default: 0));
    *p += 1;
  }
}

int main(void) { inspect(&(double){0}); }
