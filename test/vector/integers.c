// Integer lanes: unsigned ones, shifts, quotients, reductions, and subscripts that step.
// RUN: %check %s -- -I%S/Inputs
// RUN: %if avx2 %{ %check %s -- -I%S/Inputs -mavx2 %}
// RUN: %fenv-outline --verify %s -o %t.c -- -I%S/Inputs -I%root/test/support
#include "compare.h"
#include <stdlib.h>
#pragma STDC FENV_ACCESS ON

TWINS(to_double, int, for (i = 0; i < n; i++) out[i] = (unsigned)s->whole[i];)
TWINS(to_float, int, for (i = 0; i < n; i++) s->f[i] = (float)((unsigned)s->whole[i] << 2);)
TWINS(shifted, int, for (i = 0; i < n; i++) s->f[i] = (s->whole[i] >> 8) * 0.1f;)
TWINS(zeros, int, int k = 0; for (i = 0; i < n; i++) k += !a[i + 4]; s->n = k;)
TWINS(stepped, int, int k = 1; for (i = 0; i < n; i++) out[k++] = a[i] / 3; s->n = k;)
TWINS(divided, int, for (i = 0; i < n; i++) s->f[i] = abs(s->whole[i] / 7) * 0.1f + i % 3;)
TWINS(summed, int, int k = n; for (i = 0; i < n; i++) if (a[i] > 3) k += (int)s->f[i]; s->n = k;)
TWINS(all, int, int k = 3; for (i = 0; i < n; i++) k &= a[i + 4] > 0; s->n = k;)
// SAYS-COUNT-8: loop vectorised

void wrapped(float *out, const int *a, int n) {
  for (int i = 0; i < n; i++) {
    int k = a[i];
    out[i] = (float)(k /= 3u);
  }
}
// SAYS: loop not vectorised

int main(void) {
  EXPECT(AGREE(to_double));
  EXPECT(AGREE(to_float));
  EXPECT(AGREE(shifted));
  EXPECT(AGREE(zeros));
  EXPECT(AGREE(stepped));
  EXPECT(AGREE(divided));
  EXPECT(AGREE(summed));
  EXPECT(AGREE(all));
}
