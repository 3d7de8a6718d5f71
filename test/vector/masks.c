// Conditional loads and stores, `continue`, and what one iteration hands to the next.
// RUN: %check %s -- -I%S/Inputs
// RUN: %if avx2 %{ %check %s -- -I%S/Inputs -mavx2 %}
#include "compare.h"
#pragma STDC FENV_ACCESS ON

TWINS(skipped, int, for (i = 0; i < n; i++) {
  if (a[i + 4] == 0 || a[i] > 9)
    continue;
  out[i] /= a[i + 4];
})
TWINS(guarded, int, for (i = n - 1; i >= 0; i--) if (s->f[i] > 5 && i > 2) s->f[i] = 1 / s->f[i];)
TWINS(widths, int, for (i = 0; i < n; i++) {
  if (s->whole[i] > 4)
    s->f[i] = (float)(a[i] * 3);
  else if (i & 1)
    out[i] = s->f[i];
})
TWINS(clipped, int, for (i = 0; i < n; i++) {
  long v = lrintf(s->f[i] * (i == 70 ? 1e9f : 1999));
  if (v > 32767)
    v = 32767;
  s->samples[i] = (short)v;
})
TWINS(rounded, int, for (i = 0; i < n; i++) out[i] = floor(a[i]) + ceil(-a[i]) * trunc(a[i + 1]) +
                                                     nearbyint(a[i + 2]) + (int)lrint(a[i]);)
TWINS(counted, int, long k = 0; int m = 1; for (i = 0; i < n; i++) {
  k += s->f[i] > 5;
  if (s->f[i] * 3 < 20)
    continue;
  m++;
} s->n = (int)k * 100 + m;)
TWINS(greatest, int, float m = 0; int at = -1; for (i = 0; i < n; i++) if (s->f[i] >= m) {
  m = s->f[i];
  at = i;
} s->scale = m, s->n = at;)
TWINS(zeros, int, double m = 1; for (i = n - 1; i >= 0; i--) {
  double zero = (a[i] - 7) * 0;
  m = m < zero ? m : zero;
} s->scale = m;)
TWINS(summed, int, double sum = 0; for (i = 0; i < n; i++) sum += sqrt(a[i]) / 3; s->scale = sum;)
// SAYS-COUNT-9: loop vectorised

int main(void) {
  EXPECT(AGREE(skipped));
  EXPECT(AGREE(guarded));
  EXPECT(AGREE(widths));
  EXPECT(AGREE(clipped));
  EXPECT(AGREE(rounded));
  EXPECT(AGREE(counted));
  EXPECT(AGREE(greatest));
  EXPECT(AGREE(zeros));
  EXPECT(AGREE(summed));
}
