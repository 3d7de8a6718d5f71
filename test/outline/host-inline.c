// The new function does not inherit always_inline, and an inline definition may call it.
// RUN: %check %s
#include "test.h"

inline double external(double x) {
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    x /= 3;
    fesetround(FE_TONEAREST);
  }
  return x * 4096.25;
}
extern double external(double);

static inline __attribute__((always_inline)) double forced(double x) {
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    x /= 3;
    fesetround(FE_TONEAREST);
  }
  return x;
}

static inline double never_called(double x) {
  {
#pragma STDC FENV_ACCESS ON
    x /= 3;
  }
  return x;
}

int main(void) {
  FREED();
  printf("%a %a\n", external(opaque(1)), forced(opaque(1)));
}
// OUT: 0x1.555aaaaaaaaabp+10 0x1.5555555555556p-2
