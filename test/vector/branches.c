// Lanes take both arms of a branch, and the idle ones raise nothing. The data has a zero and a
// subnormal number, and its exact form raises no flag at all.
// RUN: %check %s -- -I%S/Inputs %if avx2 %{ -mavx2 %}
#include "compare.h"
#pragma STDC FENV_ACCESS ON

TWINS(guarded, int, for (i = 0; i < n; i++) out[i] = a[i + 4] != 0 ? 1 / a[i + 4] : 0;)
TWINS(untaken, int, for (i = 0; i < n; i++) {
  if (s->f[i] > 5)
    s->f[i] /= 3;
  else if (s->f[i] < 3)
    s->f[i] = s->f[i] * 0.1f + 0.3f;
  else
    s->f[i] = -s->f[i];
})
TWINS(uniform, int, double zero = n - n; for (i = 0; i < n; i++) out[i] =
    a[i] < 0 ? -(1 / zero) : a[i] * 2 + i;)
TWINS(clipped, int, for (i = n - 1; i >= 0; i--) {
  double t = a[i] - 5;
  if (t > 0)
    t = sqrt(t);
  if (t < -2)
    t = -2;
  out[i] = t;
})
// SAYS-COUNT-4: loop vectorised

int main(void) {
  EXPECT(AGREE(guarded));
  EXPECT(AGREE(untaken));
  EXPECT(AGREE(uniform));
  EXPECT(AGREE(clipped));
}
