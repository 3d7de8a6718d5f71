/* Complex quotients, through a helper that takes and returns structures. */
#include "../kernel.h"
#pragma STDC FENV_ACCESS ON

typedef struct {
  double re, im;
} Complex;

static Complex divide(Complex x, Complex y) {
  double norm = y.re * y.re + y.im * y.im;
  return (Complex){(x.re * y.re + x.im * y.im) / norm, (x.im * y.re - x.re * y.im) / norm};
}

double kernel(Arrays *s, int n) {
  for (int i = 0; i < n; i++) {
    Complex z = {s->a[i], s->b[i]};
    Complex mapped = divide((Complex){z.re - 1, z.im}, (Complex){z.re + 1, z.im});
    s->low[i] = mapped.re;
    s->high[i] = mapped.im;
  }
  return s->low[0];
}
