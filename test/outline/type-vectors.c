// Vector and alignment attributes are part of a capture's type.
// RUN: %check %s
#include "test.h"
#include <stdint.h>

typedef double Unaligned __attribute__((aligned(1), may_alias));

static void lanes(double x) {
  FREED();
  float __attribute__((vector_size(16))) quad = {1, 2, 4, 5}, lane = {0};
  _Alignas(64) char bytes[16] = {0};
  Unaligned *odd = (Unaligned *)(bytes + 1);
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_DOWNWARD);
    quad /= 3;
    lane[2] = x / 3;
    *odd = x / 3;
    fesetround(FE_TONEAREST);
    EXPECT((uintptr_t)bytes % 64 == 0);
  }
  printf("%a %a %a %a\n", quad[0], quad[3], lane[2], *odd);
}

int main(void) {
  lanes(opaque(1));
}
// OUT: 0x1.555554p-2 0x1.aaaaaap+0 0x1.555554p-2 0x1.5555555555555p-2
