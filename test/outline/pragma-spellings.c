// The pragma may be an operator, come from a macro, or have spaces and comments in it.
// RUN: %check %s
#include "test.h"

#define PRAGMA(words) _Pragma(#words)
#define STRICT PRAGMA(STDC FENV_ACCESS ON)
#define NOT_STRICT

static double spell(double x) {
  FREED();
  { _Pragma("STDC FENV_ACCESS ON") fesetround(FE_UPWARD); x /= 3; fesetround(FE_TONEAREST); }
  { STRICT fesetround(FE_UPWARD); x /= 3; fesetround(FE_TONEAREST); }
  { PRAGMA(STDC FENV_ACCESS ON) fesetround(FE_UPWARD); x /= 3; fesetround(FE_TONEAREST); }
  { _Pragma ( L" STDC  FENV_ACCESS  ON " ) fesetround(FE_UPWARD); x /= 3; fesetround(FE_TONEAREST); }
  { // A comment comes first.
  /* and here */ #  pragma /* and here */ STDC \
        FENV_ACCESS   ON // and here
    fesetround(FE_UPWARD); x /= 3; fesetround(FE_TONEAREST);
  }
  { NOT_STRICT FREED(); }
  return x;
}

int main(void) {
  printf("%a\n", spell(opaque(1)));
}
// OUT: 0x1.0db20a88f4698p-8
