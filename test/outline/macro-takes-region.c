// The region is an argument of a macro, which uses it twice with different variables in scope.
// RUN: %check %s
#include "test.h"

#define STRICT _Pragma("STDC FENV_ACCESS ON")
#define FOR_BOTH(block) \
  do {                  \
    {                   \
      float step = 3;   \
      block             \
    }                   \
    {                   \
      double step = 7;  \
      block             \
    }                   \
  } while (0)

static double both(double x) {
  FREED();
  FOR_BOTH({ STRICT fesetround(FE_UPWARD); x += 1 / step; fesetround(FE_TONEAREST); });
  return x;
}

int main(void) {
  printf("%a\n", both(opaque(1)));
}
// OUT: 0x1.79e79ea492493p+0
