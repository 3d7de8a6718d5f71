// Arrays of structures, strides, helpers and inner loops.
// RUN: %check %s -- -I%S/Inputs -fno-strict-aliasing
// RUN: %if avx2 %{ %check %s -- -I%S/Inputs -fno-strict-aliasing -mavx2 %}
#include "compare.h"
#pragma STDC FENV_ACCESS ON

typedef struct {
  double re, im;
} Complex;
typedef struct {
  float v[3];
} Point;

static Complex times(Complex a, const Complex *b) {
  if (a.re > 12)
    return *b;
  return (Complex){.im = a.re * b->im + a.im * b->re, .re = a.re * b->re - a.im * b->im};
}

static void normalise(Point *p) {
  float sum = 1;
  for (int k = 0; k < 3; k++)
    sum += p->v[k] * p->v[k];
  for (int k = 0; k < 3; k++)
    p->v[k] /= sum;
}

static double slope(const double *x, int at) { return (x[at + 1] - x[at - 1]) / 3; }

TWINS(products, int, Complex *to = (Complex *)out; const Complex *from = (const Complex *)a;
      for (i = 0; i < n / 2; i++) to[i] = times(from[i], from + i);)
TWINS(points, int, Point *p = (Point *)s->f; for (i = n - 1; i >= 0; i--) normalise(&p[i]);)
TWINS(stereo, unsigned, for (i = 0; i < 2u * n; i += 2) {
  float mid = (s->f[i] + s->f[i + 1]) / 3;
  s->f[i] = mid;
  s->f[i + 1] -= mid;
})
TWINS(decimated, int, for (i = 0; i < n; i++) s->f[i] = s->samples[2 * i] * 0.3f + s->samples[2 * i + 1];)
TWINS(reversed, int, for (i = 0; i < n; i++) out[i] = a[i] / a[n - i];)
TWINS(mirrored, int, for (i = 0; i < n; i++) out[n - i] = a[i] / 3 / (a[i] + i);)
TWINS(slopes, int, for (i = 0; i < n; i++) out[i] = slope(a, i);)
TWINS(filtered, int, for (i = 0; i < n; i++) {
  double sum = 0;
  for (int k = n % 5; k >= 0; k--)
    sum = sum / 3 + a[i - k] * s->d[k];
  out[i] = sum;
})
TWINS(matrix, int, int k; for (i = 0; i < n; i++) for (k = 0; k < n % 4; k++) s->f[i] +=
                          s->f[300 + k] * s->f[(k + 1) * n + i];)
TWINS(lasting, int, for (i = 0; i < n; i++) {
  double last;
  for (int k = 0; k <= n % 4; k++)
    last = a[i + k] / 3;
  if (a[i] > 9)
    last = 1;
  out[i] = last;
})
// SAYS-COUNT-10: loop vectorised

int main(void) {
  EXPECT(AGREE(products));
  EXPECT(AGREE(points));
  EXPECT(AGREE(stereo));
  EXPECT(AGREE(decimated));
  EXPECT(AGREE(reversed));
  EXPECT(AGREE(mirrored));
  EXPECT(AGREE(slopes));
  EXPECT(AGREE(filtered));
  EXPECT(AGREE(matrix));
  EXPECT(AGREE(lasting));
}
