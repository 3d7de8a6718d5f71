// A region with no statement, or with no capture, still makes its host strict.
// RUN: %check %s
#include "test.h"

static double level = 1;

static void empty(void) {
  FREED();
  {
#pragma STDC FENV_ACCESS ON
  }
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    level /= 3;
    fesetround(FE_TONEAREST);
  }
}

int main(void) {
  empty();
  printf("%a\n", level);
}
// OUT: 0x1.5555555555556p-2
