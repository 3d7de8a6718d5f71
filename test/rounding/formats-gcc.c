// GCC's _FloatN literals take the direction, and keep their types.
// REQUIRES: x86-64
// RUN: %check --only gcc --compiler=gcc %s
#define __STDC_WANT_IEC_60559_TYPES_EXT__
#include "round.h"
#include <float.h>
#include <math.h>

#pragma STDC FENV_ROUND FE_DOWNWARD
static const _Float64 low = 0.1f64, largest = FLT64_MAX, epsilon = FLT64_EPSILON;
static const _Float32 narrow = 0.1f32;
static const _Float128 wide_low = 0.1f128;
static int is_own_type(void) { return _Generic(0.1f64, _Float64: 1, default: 0); }
static _Float128 root(_Float128 x) { return sqrtf128(x); }
#pragma STDC FENV_ROUND FE_UPWARD
static const _Float128 wide_high = 0.1f128;
static _Float128 upper_root(_Float128 x) { return sqrtf128(x); }
#pragma STDC FENV_ROUND FE_DYNAMIC

int main(void) {
  EXPECT(low == 0x1.9999999999999p-4 && narrow == 0x1.999998p-4f && is_own_type());
  EXPECT(largest == DBL_MAX && epsilon == DBL_EPSILON && wide_high - wide_low == 0x1p-116);
  EXPECT(upper_root(opaque(2)) - root(opaque(2)) == 0x1p-112);
}
// TEXT: low = 0x1.9999999999999p-4f64
