// One macro supplies the braces and the pragma, or a pair of macros opens and closes the block.
// RUN: %check %s
#include "test.h"

#define ROUNDED(mode, ...)                           \
  do {                                               \
    _Pragma("STDC FENV_ACCESS ON") fesetround(mode); \
    __VA_ARGS__;                                     \
    fesetround(FE_TONEAREST);                        \
  } while (0)
#define BEGIN_UPWARD { _Pragma("STDC FENV_ACCESS ON") fesetround(FE_UPWARD);
#define END_UPWARD fesetround(FE_TONEAREST); }

static void expand(double x, float y) {
  FREED();
  ROUNDED(FE_UPWARD, x /= 3); ROUNDED(FE_DOWNWARD, y /= 3, x += y);
  BEGIN_UPWARD
    y /= 7;
  END_UPWARD
  printf("%a %a\n", x, y);
}

int main(void) {
  expand(opaque(1), 1);
}
// OUT: 0x1.555554aaaaaabp-1 0x1.86186p-5
