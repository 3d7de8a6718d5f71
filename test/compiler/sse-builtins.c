// GCC's own built-in functions for SSE arithmetic are parsed, and get fences.
// REQUIRES: x86-64
// RUN: for language in c c++; do \
// RUN:   fenv-outline --launch %gcc -x $language -O2 %s -lm -o %t 2>&1 | count 0 && %t || exit; done
#include <emmintrin.h>
#include <fenv.h>

static double root(double x) { return _mm_cvtsd_f64(__builtin_ia32_sqrtsd(_mm_set_sd(x))); }

static float third(float x) { return _mm_cvtss_f32(__builtin_ia32_divps(_mm_set1_ps(x), _mm_set1_ps(3))); }

int main(void) {
#pragma STDC FENV_ACCESS ON
  fesetround(FE_DOWNWARD);
  double low = root(2), less = third(1);
  fesetround(FE_UPWARD);
  double high = root(2), more = third(1);
  fesetround(FE_TONEAREST);
  return !(low < high && less < more);
}
