// A loop's changes of mode and uses of the flags are made once for many iterations.
// RUN: %check %s -- -I%S/Inputs
// RUN: %if avx2 %{ %check --only=clang %s -- -I%S/Inputs -mavx2 -mfma -ffp-contract=on %}
#include "compare.h"
#pragma STDC FENV_ACCESS ON

static double rounded(int mode, double x, double y) {
  int saved = fegetround();
  fesetround(mode);
  x = y * y - x * 3;
  fesetround(saved);
  return x;
}

static double quietly(double x) {
  fenv_t saved;
  feholdexcept(&saved);
  x = x * 1e-5 + x;
  feclearexcept(FE_UNDERFLOW);
  feupdateenv(&saved);
  return x;
}

TWINS(bounds, int, for (i = 0; i < n; i++) {
  double low = rounded(FE_DOWNWARD, a[i] * 0 + 3, a[i] - 1);
  out[i] = a[i] > 9 ? rounded(FE_UPWARD, low, a[i]) : low;
})
TWINS(sums, int, double low = 0, high = 0; for (i = 0; i < n; i++) {
  fesetround(FE_DOWNWARD);
  low += a[i] * -a[i + 1];
  fesetround(FE_UPWARD);
  high += a[i] * a[i + 1];
} s->scale = low, *out = high, s->n = fegetround();)
TWINS(split, int, int mode = n & 1 ? FE_TOWARDZERO : -1; for (i = n - 1; i >= 0; i--) {
  fesetround(FE_DOWNWARD);
  double root = sqrt(a[i]) + i;
  fesetround(mode);
  out[i] = root / 3;
} s->n = fegetround();)
TWINS(tested, int, int count = 0; for (i = 0; i < n; i++) {
  feclearexcept(FE_UNDERFLOW | FE_INEXACT);
  double t = a[i] / 3;
  if (fetestexcept(FE_UNDERFLOW))
    t = 1, count++;
  out[i] = 1 / t;
} s->n = count;)
TWINS(held, int, for (i = 0; i < n; i++) out[i] = quietly(a[i]);)
TWINS(enclosed, int, for (i = 0; i < n; i++) {
  double low = 0, high = 0;
  for (int k = 0; k < n % 3; k++) {
    fesetround(FE_DOWNWARD);
    low += a[i + k] / 3;
    fesetround(FE_UPWARD);
    high += a[i + k] / 3;
  }
  out[i] = high - low;
} s->n = fegetround();)
// SAYS-COUNT-6: and its calls into the environment moved out
TWINS(asked, int, for (i = 0; i < n; i++) out[i] = a[i] / (fegetround() == FE_UPWARD ? 3 : 7);)
// SAYS: loop vectorised

int main(void) {
  EXPECT(AGREE(bounds));
  EXPECT(AGREE(sums));
  EXPECT(AGREE(split));
  EXPECT(AGREE(tested));
  EXPECT(AGREE(held));
  EXPECT(AGREE(enclosed));
  EXPECT(AGREE(asked));
}
