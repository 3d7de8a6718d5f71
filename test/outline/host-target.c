// The intrinsics compile only with the host's target, which may come from an earlier prototype.
// REQUIRES: avx2
// RUN: %check %s
#include "test.h"
#include <immintrin.h>

__attribute__((target("avx2,fma"))) static double fused(double x);

static double fused(double x) {
  FREED();
  __m256d wide = _mm256_set1_pd(x);
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    wide = _mm256_fmadd_pd(wide, wide, wide);
    fesetround(FE_TONEAREST);
  }
  return wide[3];
}

int main(void) {
  printf("%a\n", fused(opaque(0.1)));
}
// OUT: 0x1.c28f5c28f5c2ap-4
