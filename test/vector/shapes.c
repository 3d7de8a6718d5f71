// Loops that count down, step pointers, or are written with `while`.
// RUN: %check %s -- -I%S/Inputs
#include "compare.h"
#pragma STDC FENV_ACCESS ON

TWINS(down, int, for (i = n - 1; i >= 0; i--) out[i] = a[i] / 3 + i; s->n = i;)
TWINS(down_first, unsigned, i = n; while (i-- > 0) out[i + 1] = a[i] / out[7]; s->n = (int)i;)
TWINS(down_kept, long, double t = 0; for (i = n; i; --i) {
  t = a[i] / 3;
  s->f[i] = (float)t;
} s->scale = t;)
TWINS(mirrored, int, for (i = 0; i < n; i++) out[n - i] = a[n - i] * i;)
TWINS(countdown, int, i = n; while (i--) *out++ = *a++ / 3; *out = i + *a;)
TWINS(stepped, int, i = 0; while (i < n) {
  out[i] = *a / 3;
  a++;
  i++;
})
TWINS(two, int, int k = 2; for (i = 0; i < n; i++, k++) out[k] = a[i] / k; s->n = k;)
// SAYS-COUNT-7: loop vectorised

static void until(Data *s, double *out, const double *a, int n) {
  for (const double *end = a + n; a != end; a++, out++)
    *out = *a / s->scale;
}
// SAYS: loop vectorised

static void until_twin(Data *s, double *out, const double *a, int n) {
  for (volatile int i = 0; i < n; i++)
    out[i] = a[i] / s->scale;
}

int main(void) {
  EXPECT(AGREE(down));
  EXPECT(AGREE(down_first));
  EXPECT(AGREE(down_kept));
  EXPECT(AGREE(mirrored));
  EXPECT(AGREE(countdown));
  EXPECT(AGREE(stepped));
  EXPECT(AGREE(two));
  EXPECT(AGREE(until));
}
