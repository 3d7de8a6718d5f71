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
TWINS(truncated, int, for (i = 0; i < n; i++) s->samples[i] = (short)(a[i] * -200);)
TWINS(whole, int, for (i = 0; i < n; i++) s->whole[i] = s->f[i] * 1e8f;)
TWINS(least, int, for (i = 0; i < n; i++) out[i] = a[i] < a[i + 1] ? a[i] : -a[i + 1];)
TWINS(wide, int, for (i = 0; i < n; i++) s->f[i] = s->f[i] - 16777217;)
TWINS(level, int, char c = (char)(n - 200); for (i = 0; i < n; i++) {
  unsigned char u = c;
  out[i] = a[i] * u;
})
// SAYS-COUNT-12: loop vectorised

int main(void) {
  EXPECT(AGREE(narrowed));
  EXPECT(AGREE(compound));
  EXPECT(AGREE(both));
  EXPECT(AGREE(integers));
  EXPECT(AGREE(counted));
  EXPECT(AGREE(roots));
  EXPECT(AGREE(fused));
  EXPECT(AGREE(truncated));
  EXPECT(AGREE(whole));
  EXPECT(AGREE(wide));
  EXPECT(AGREE(level));
  EXPECT(AGREE(least));
}
