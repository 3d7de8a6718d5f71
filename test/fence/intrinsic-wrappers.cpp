// A wrapper of an intrinsic stays ordinary for its other callers, unless the flags may be read.
// REQUIRES: x86-64
// RUN: %check %s
// RUN: fenv-outline --explain %s -o %t.cpp 2>&1 | not grep "all of 'quotient'"
// RUN: sed 's/FE_TONEAREST)/&, fetestexcep''t(1)/' %s > %t.flags.cpp
// RUN: fenv-outline --explain %t.flags.cpp -o %t.cpp 2>&1 | grep "all of 'quotient'"
#include <cfenv>
#include <cstdio>
#include <emmintrin.h>

template <class Packet> Packet quotient(Packet a, Packet b) { return _mm_div_pd(a, b); }

__m128d ordinary(__m128d a, __m128d b) { return quotient(a, b); }

int main(int count, char **) {
#pragma STDC FENV_ACCESS ON
  const __m128d one = _mm_set1_pd(count), three = _mm_set1_pd(3);
  std::fesetround(FE_DOWNWARD);
  const __m128d low = quotient(one, three);
  std::fesetround(FE_UPWARD);
  const __m128d high = quotient(one, three);
  std::fesetround(FE_TONEAREST);
  std::printf("%a %a\n", low[0], high[0]);
}
// OUT: 0x1.5555555555555p-2 0x1.5555555555556p-2
