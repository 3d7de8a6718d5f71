// Floats, doubles and integers in one loop, and the functions that have an exact vector form.
// RUN: %check %s -- -I%S/Inputs
#include "compare.h"
#pragma STDC FENV_ACCESS ON

TWINS(narrowed, int, for (i = 0; i < n; i++) s->f[i] = (float)(a[i] * 3);)
TWINS(compound, int, for (i = 0; i < n; i++) s->f[i] *= 0.1;)
TWINS(both, int, for (i = 0; i < n; i++) out[i] = 1 / s->f[i] + a[i];)
TWINS(integers, int, for (i = 0; i < n; i++) s->f[i] = s->whole[i] + s->samples[i] / 3.0f;)
TWINS(counted, int, for (i = 0; i < n; i++) out[i] = (i + 1) * s->scale + s->samples[i];)
TWINS(roots, int, for (i = 0; i < n; i++) out[i] = sqrt(fabs(a[i] - 4));)
TWINS(fused, int, for (i = 0; i < n; i++) s->f[i] = fmaf(sqrtf(s->f[i]), 0.1f, -s->f[i + 1]);)
// SAYS-COUNT-7: loop widened to SIMD

int main(void) {
  COMPARE(narrowed);
  COMPARE(compound);
  COMPARE(both);
  COMPARE(integers);
  COMPARE(counted);
  COMPARE(roots);
  COMPARE(fused);
}
