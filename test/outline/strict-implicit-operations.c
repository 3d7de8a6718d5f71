// Clang takes the settings for a complex conversion or a truth test from its operand, and
// parentheses have none. A fence around the operand must not make either of them ordinary.
// RUN: %check %s
#include "test.h"

static float _Complex narrow(double _Complex z, double x) {
  FREED();
  float _Complex w = 0;
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    if (x - 1)
      w = z + z;
    fesetround(FE_TONEAREST);
  }
  return w;
}
// IR-NOT: {{(fptrunc|fcmp).*fpexcept.ignore}}

int main(void) {
  printf("%a\n", __real__ narrow(0.7, 2));
}
// OUT: 0x1.666668p+0
