// __COUNTER__ numbers its uses in the order of the original text.
// RUN: %check %s
#include "test.h"

#define JOIN(a, b) a##b
#define UNIQUE(number) JOIN(unique_, number)

static void number(double x) {
  FREED();
  int before = __COUNTER__;
  {
#pragma STDC FENV_ACCESS ON
    double UNIQUE(__COUNTER__) = x / 2;
    printf("%d %g %d\n", before, unique_1, __COUNTER__);
  }
  printf("%d\n", __COUNTER__);
}

int main(void) {
  number(1);
  printf("%d\n", __COUNTER__);
}
// OUT: 0 0.5 2
// OUT-NEXT: 3
// OUT-NEXT: 4
