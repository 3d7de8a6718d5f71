// A bit-field has no address, wraps at its own width and promotes to int.
// RUN: %check %s
#include "test.h"

struct Packed {
  unsigned small : 3;
  int sign : 2;
  _Bool set : 1;
};

static void pack(struct Packed bits, double x) {
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    bits.small += 6;
    bits.set = x / 3;
    bits.sign = -x;
    x = (bits.small - 9) / 3.0;
    bits.small *= 1.5;
  }
  printf("%d %d %d %a\n", bits.small, bits.sign, bits.set, x);
}

int main(void) {
  pack((struct Packed){5, 0, 0}, opaque(1));
}
// OUT: 4 -1 1 -0x1p+1
