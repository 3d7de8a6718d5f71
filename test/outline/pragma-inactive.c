// The pragma's words in a comment, a string, a dead arm or an unused macro make no region.
// RUN: %fenv-outline --force %s | cmp - %s
// RUN: %check %s
#include "test.h"

#define UNUSED _Pragma("STDC FENV_ACCESS ON")

int main(void) {
  {
    /*
#pragma STDC FENV_ACCESS ON
     */
#if 0
#pragma STDC FENV_ACCESS ON
#endif
    FREED();
    puts("_Pragma(\"STDC FENV_ACCESS ON\")");
  }
}
// OUT: _Pragma("STDC FENV_ACCESS ON")
