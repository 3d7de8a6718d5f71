// Several statements, temporaries, indices and rows.
// RUN: %check %s -- -I%S/Inputs
#include "compare.h"
#pragma STDC FENV_ACCESS ON

TWINS(statements, int, for (i = 0; i < n; i++) {
  const double t = a[i] * s->scale;
  out[i] = -t / 3;
  out[i] -= t * a[i + 2];
  out[i]++;
})
TWINS(outliving, int, double t = 7; for (i = 0; i < n; i++) {
  t = a[i] / 3;
  *(out + i) = t * t;
} s->scale = t;)
TWINS(indexed, int, for (i = 0; i < n; i++) {
  int skip = n / 8, at = skip + i;
  out[at - 1] = a[at] / 3 + at;
})
TWINS(rows, int, double(*m)[16] = (double(*)[16])out; for (int r = 1; r < 30; r++) for (
    i = 0; i < n / 5; i++) m[r % 4 + 1][i] += m[r % 4][i] / a[r];)
// The divisor is overwritten while the loop runs.
TWINS(own_scalar, int, for (i = 0; i < n; i++) out[i] = a[i] / out[5];)
// An empty loop must not divide by zero.
TWINS(invariant, int, for (i = 0; i < n; i++) out[i] = 1 / (double)(n != 0) / 3;)
// An exact zero has the sign that the mode gives it.
TWINS(zeros, int, for (i = 0; i < n; i++) out[i] = (0.5 - 0.5) / a[i];)
// Adding the product with -7 would round the other way.
TWINS(taken, int, for (i = 0; i < n; i++) out[i] = a[i] - a[i + 1] * 7;)
// SAYS-COUNT-8: loop vectorised

int main(void) {
  EXPECT(AGREE(statements));
  EXPECT(AGREE(outliving));
  EXPECT(AGREE(indexed));
  EXPECT(AGREE(rows));
  EXPECT(AGREE(own_scalar));
  EXPECT(AGREE(invariant));
  EXPECT(AGREE(zeros));
  EXPECT(AGREE(taken));
}
