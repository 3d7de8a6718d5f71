// Elements of up to four numbers, whole or with gaps, elements that are taken backward, and
// a sum for each member.
// RUN: %check %s -- -I%S/Inputs
// RUN: %if avx2 %{ %check %s -- -I%S/Inputs -mavx2 %}
#include "compare.h"
#include <sys/mman.h>
#include <unistd.h>
#pragma STDC FENV_ACCESS ON

TWINS(alike, int, for (i = 0; i < n; i++) for (int k = 0; k < 3; k++) s->f[3 * i + k] /=
                  s->f[380 + k];)
TWINS(turned, int, for (i = n - 1; i >= 0; i--) {
  float x = s->f[3 * i], y = s->f[3 * i + 1], z = s->f[3 * i + 2];
  s->f[3 * i] = y / z;
  s->f[3 * i + 1] = z - x;
  s->f[3 * i + 2] = x;
})
TWINS(blended, int, for (i = 0; i < n; i++) {
  float alpha = s->f[4 * i + 3];
  for (int k = 0; k < 4; k++)
    s->f[4 * i + k] /= alpha;
})
TWINS(summed, int, for (i = 0; i < n; i++) out[i] = s->d[4 * i + 1] / s->d[4 * i + 3];)
TWINS(grey, int, for (i = 0; i < n; i++) s->f[i] = s->samples[3 * i] * 0.3f + s->samples[3 * i + 2];)
TWINS(backward, int, for (i = 0; i < n; i++) s->f[n - i] = (float)a[i] * s->f[300 - i];)

TWINS(unrolled, int, double w = 0, x = 1, y = 2, z = 3; for (i = 0; i < n; i++) {
  s->f[4 * i] = (float)w, w += s->d[4 * i] / 3;
  s->f[4 * i + 1] = (float)x, x += s->d[4 * i + 1] / 5;
  s->f[4 * i + 2] = (float)y, y += s->d[4 * i + 2] / 7;
  s->f[4 * i + 3] = (float)z, z += s->d[4 * i + 3] / 9;
} out[0] = w, out[1] = x, out[2] = y, out[3] = z;)
TWINS(partial, int, float sums[8] = {1}; for (i = 0; i < n * 4; i += 8) for (int k = 0; k < 8; k++)
                                             sums[k] += s->f[i + k] * s->f[i + k];
      memcpy(s->f, sums, sizeof sums);)

static void thirds(double *out, const double *a, int n) {
  for (int i = 0; i < n; i++)
    out[i] = a[3 * i] * 2 + 2;
}
// SAYS-COUNT-9: loop vectorised

/* The last element that the loop reads is the last before a page that cannot be read. */
static int keeps_within_array(void) {
  size_t page = (size_t)sysconf(_SC_PAGESIZE);
  char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  double *last = (double *)(pages + page) - 1, out[128];
  if (pages == MAP_FAILED || mprotect(pages + page, page, PROT_NONE) != 0)
    return 0;
  *last = 2;
  thirds(out, last - 3 * 127, 128);
  return out[0] == 2 && out[127] == 6;
}

int main(void) {
  EXPECT(AGREE(alike));
  EXPECT(AGREE(turned));
  EXPECT(AGREE(blended));
  EXPECT(AGREE(summed));
  EXPECT(AGREE(grey));
  EXPECT(AGREE(backward));
  EXPECT(AGREE(unrolled));
  EXPECT(AGREE(partial));
  EXPECT(keeps_within_array());
}
