// The work that each interval type is timed on. The text is the same for all.
#include "number.h"

#if !defined USE_CGAL && !defined USE_BOOST
#pragma STDC FENV_ACCESS ON
#endif

Number dot(const Number *x, const Number *y, int n) {
  SET_MODE;
  Number sum{0, 0};
  for (int i = 0; i < n; i++)
    sum = sum + x[i] * y[i];
  return sum;
}

void horner(Number *values, const Number *x, int n, const Number *terms, int count) {
  SET_MODE;
  for (int i = 0; i < n; i++) {
    Number value = terms[0];
    for (int k = 1; k < count; k++)
      value = value * x[i] + terms[k];
    values[i] = value;
  }
}

void multiply(Number *c, const Number *a, const Number *b, int n) {
  SET_MODE;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      Number sum{0, 0};
      for (int k = 0; k < n; k++)
        sum = sum + a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

static inline Number exactly(double x) {
  return Number{x, x};
}

// Zero means that the sign is not certain.
void orient(int *signs, const Triangle *triangles, int n) {
  SET_MODE;
  for (int i = 0; i < n; i++) {
    const Triangle &t = triangles[i];
    Number area = (exactly(t.bx) - exactly(t.ax)) * (exactly(t.cy) - exactly(t.ay)) -
                  (exactly(t.by) - exactly(t.ay)) * (exactly(t.cx) - exactly(t.ax));
    signs[i] = (lower(area) > 0) - (upper(area) < 0);
  }
}
