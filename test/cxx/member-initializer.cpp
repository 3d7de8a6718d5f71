// A member's initializer under a file-scope pragma runs in the mode of each construction.
// RUN: %check %s
#include "test.h"

#pragma STDC FENV_ACCESS ON
struct Share {
  double whole;
  double third = whole / 3;
  float narrow{static_cast<float>(whole / 7)};
  double tenths[2] = {whole / 10, 0.5};
  int count = 2;
};

int main() {
  double one = opaque(1);
  fesetround(FE_DOWNWARD);
  Share low{one};
  fesetround(FE_UPWARD);
  Share high{one};
  fesetround(FE_TONEAREST);
  printf("%a %a\n", high.third - low.third, high.narrow - low.narrow);
  printf("%a\n", high.tenths[0] - low.tenths[0]);
}
// OUT: 0x1p-54 0x1p-26
// OUT: 0x1p-56
