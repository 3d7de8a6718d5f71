// The end of these regions is never reached, so their hosts need no return statement after them.
// RUN: %check %s -- -Werror=return-type
#include "test.h"

static double or_die(double x) {
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    if (x > 0)
      return x / 3;
    abort();
  }
}

static double converge(double x) {
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    for (;;)
      if ((x /= 3) < 1)
        return x;
  }
}

static _Noreturn void finish(double x) {
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    printf("%a\n", x / 3);
    exit(0);
  }
}

int main(void) {
  finish(or_die(opaque(1)) + converge(opaque(10)));
}
// OUT: 0x1.e06522c3f35bbp-3
