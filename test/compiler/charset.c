// The named compiler decides an #if that depends on its execution character set.
// RUN: fenv-outline --launch %gcc -O2 -Wall -Werror -fexec-charset=IBM1047 %s -lm -o %t && %t
#include <fenv.h>
#pragma STDC FENV_ACCESS ON
#define FIRST_LETTER 'A'

int main(void) {
  double one = 1, down = 0, up = 0;
#if FIRST_LETTER != 65
  fesetround(FE_DOWNWARD);
  down = one / 3;
  fesetround(FE_UPWARD);
  up = one / 3;
#endif
  return !(down < up);
}
