// Literals and functions of the other floating types take the direction too (C23 H.10).
// REQUIRES: x86-64
// RUN: %check %s
#define _GNU_SOURCE
#include "round.h"
#include <math.h>

#pragma STDC FENV_ROUND FE_DOWNWARD
static const __float128 low = 0.1Q, low_third = 1.0Q / 3;
static double root(double x) { return sqrtf64(x); }
static double parsed(void) { return strtof64("0.1", NULL); }
static double narrowed(double x) { return f32divf64(x, 3); }
#pragma STDC FENV_ROUND FE_UPWARD
static const __float128 high = 0.1Q, high_third = 1.0Q / 3;
static const _Float16 half = 0.1f16, half_third = 1.0 / 3;
#pragma STDC FENV_ROUND FE_DYNAMIC

int main(void) {
  EXPECT(high - low == 0x1p-116 && high_third - low_third == 0x1p-114);
  EXPECT(half == 0x1.99cp-4 && half_third == 0x1.558p-2);
  EXPECT(root(opaque(2)) == 0x1.6a09e667f3bccp+0 && parsed() == 0x1.9999999999999p-4);
  EXPECT(narrowed(opaque(1)) == 0x1.555554p-2);
}
