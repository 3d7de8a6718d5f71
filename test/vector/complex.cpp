// What std::complex does to each part by itself, and a range whose elements are converted.
// RUN: %check %s -- -I%S/Inputs
// RUN: %fenv-outline --verify %s -o %t.cpp -- -I%S/Inputs -I%root/test/support
#include "compare.h"
#include <complex>
#pragma STDC FENV_ACCESS ON

typedef std::complex<double> Complex;
#define ARRAYS Complex *y = (Complex *)out; const Complex *x = (const Complex *)a

TWINS(axpy, int, ARRAYS; for (i = 0; i < n / 2; i = i + 1) y[i] += s->scale * x[i];)
TWINS(mixed, int, ARRAYS;
      for (i = 0; i < n / 2; i = i + 1) y[i] = 4.0 - std::conj(x[i]) / x[i].imag() + Complex(3);)
TWINS(parts, int, ARRAYS; const Complex z(4, s->scale);
      for (i = 0; i < n / 2; i = i + 1) y[i] = -Complex(std::real(x[i] - z), 1) / 3.0;)

static void widened(Data *s, double *, const double *, int) {
  int k = 0;
  for (double x : s->f)
    s->d[k++] = x / 3;
}
// SAYS-COUNT-4: loop vectorised

static void widened_twin(Data *s, double *, const double *, int) {
  for (volatile int i = 0; i < SIZE; i = i + 1)
    s->d[i] = (double)s->f[i] / 3;
}

void squares(Complex *y, int n) {
  for (int i = 0; i < n; i++)
    y[i] *= y[i];
}
// SAYS: loop not vectorised: it multiplies two complex numbers

int main() {
  EXPECT(AGREE(axpy));
  EXPECT(AGREE(mixed));
  EXPECT(AGREE(parts));
  EXPECT(AGREE(widened));
}
