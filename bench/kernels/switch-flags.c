/* A product, done again with scaled operands for an element that overflows. */
#include "../kernel.h"
#pragma STDC FENV_ACCESS ON

double kernel(Arrays *s, int n) {
  for (int i = 0; i < n; i++) {
    double a = s->a[i], b = s->b[i];
    feclearexcept(FE_OVERFLOW);
    double mean = (a * a + b * b) / (a + b);
    if (fetestexcept(FE_OVERFLOW))
      mean = a * (a / (a + b)) + b * (b / (a + b));
    s->low[i] = mean;
  }
  return s->low[0];
}
