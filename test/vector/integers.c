// Integer lanes: unsigned ones, shifts, and subscripts that step.
// RUN: %check %s -- -I%S/Inputs
// RUN: %if avx2 %{ %check %s -- -I%S/Inputs -mavx2 %}
#include "compare.h"
#pragma STDC FENV_ACCESS ON

TWINS(to_double, int, for (i = 0; i < n; i++) out[i] = (unsigned)s->whole[i];)
TWINS(to_float, int, for (i = 0; i < n; i++) s->f[i] = (float)((unsigned)s->whole[i] << 2);)
TWINS(shifted, int, for (i = 0; i < n; i++) s->f[i] = (s->whole[i] >> 8) * 0.1f;)
TWINS(zeros, int, int k = 0; for (i = 0; i < n; i++) k += !a[i + 4]; s->n = k;)
TWINS(stepped, int, int k = 1; for (i = 0; i < n; i++) out[k++] = a[i] / 3; s->n = k;)
// SAYS-COUNT-5: loop vectorised

int main(void) {
  EXPECT(AGREE(to_double));
  EXPECT(AGREE(to_float));
  EXPECT(AGREE(shifted));
  EXPECT(AGREE(zeros));
  EXPECT(AGREE(stepped));
}
