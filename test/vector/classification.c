// Tests and copies of signs and classes, which only move bits.
// RUN: %check %s -- -I%S/Inputs
// RUN: %if avx2 %{ %check %s -- -I%S/Inputs -mavx2 %}
// RUN: %fenv-outline --verify %s -o %t.c -- -I%S/Inputs -I%root/test/support
#include "compare.h"
#pragma STDC FENV_ACCESS ON

TWINS(signs, int, for (i = 0; i < n; i++) out[i] = copysign(a[i] / 3, a[i + 1] - 4);)
TWINS(negative, int, for (i = 0; i < n; i++) s->whole[i] = signbit(s->f[i] - 4) ? 2 : 3;)
TWINS(missing, int, int k = 0; for (i = 0; i < n; i++) k += isnan(a[i + 4] / a[i + 4]); s->n = k;)
TWINS(bounded, int, for (i = 0; i < n; i++) if (isfinite(s->f[i] * 2e37f)) s->f[i] = 1;)
TWINS(poles, int, for (i = 0; i < n; i++) s->whole[i] = !__builtin_isinf(1 / a[i + 4]);)
// SAYS-COUNT-5: loop vectorised

/* Compilers give different values for true. */
void raw(int *out, const float *a, int n) {
  for (int i = 0; i < n; i++)
    out[i] = signbit(a[i] / 3);
}
// SAYS: loop not vectorised

int main(void) {
  EXPECT(AGREE(signs));
  EXPECT(AGREE(negative));
  EXPECT(AGREE(missing));
  EXPECT(AGREE(bounded));
  EXPECT(AGREE(poles));
}
