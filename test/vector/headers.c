// The ways to count up by one.
// RUN: %check %s -- -I%S/Inputs
#include "compare.h"
#pragma STDC FENV_ACCESS ON

TWINS(below, int, for (i = 0; i < n; i++) out[i] = a[i] / 3; s->n = i;)
TWINS(up_to, long, for (i = -2; i <= n - 2; ++i) out[i] = a[i] / 3; s->n = (int)i;)
TWINS(until, unsigned, for (i = 0; i != (unsigned)n; i += 1) out[i] = a[i + 1] / 3;)
TWINS(mirrored, size_t, for (i = 3; (size_t)s->n > i; i = i + 1) out[i] = a[i] / 3;)
TWINS(in_branch, int, if (n & 1) for (i = 0; i < n; i++) out[i] /= 3; else s->n = -1;)
TWINS(window, int, for (i = 0; i + 3 <= n; i++) out[i] = a[i + 2] / 3; s->n = i;)
TWINS(margin, size_t, for (i = 0; (size_t)n > (size_t)(n & 3) + i; i++) out[i] = a[i] / 3;)
TWINS(stored, long, s->n = 2; for (i = 0; i + s->n < n; i++) out[i] = a[i] / 3;)
// SAYS-COUNT-8: loop vectorised

int main(void) {
  EXPECT(AGREE(below));
  EXPECT(AGREE(up_to));
  EXPECT(AGREE(until));
  EXPECT(AGREE(mirrored));
  EXPECT(AGREE(in_branch));
  EXPECT(AGREE(window));
  EXPECT(AGREE(margin));
  EXPECT(AGREE(stored));
}
