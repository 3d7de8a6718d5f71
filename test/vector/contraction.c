// Clang fuses in the vector loop what it fuses in the scalar one, and nothing else.
// RUN: %check --only=clang %s -- -ffp-contract=on
#pragma STDC FENV_ACCESS ON

void invariant_product(double *out, double s, double t, int n) {
  for (int i = 0; i < n; i++)
    out[i] += s * t;
}
// IR-LABEL: @invariant_product
// IR: constrained.fmuladd.v2f64
// IR: constrained.fmuladd.f64

void halved(double *out, const double *a, int n) {
  for (int i = 0; i < n; i++)
    out[i] = a[i] / 2 + out[i];
}
// IR-LABEL: @halved
// IR-NOT: fmuladd
// IR: constrained.fmul.v2f64
// IR-NOT: fmuladd
// IR: constrained.fadd.v2f64

void real_part(double *out, const double _Complex *z, const double *a, int n) {
  for (int i = 0; i < n; i++)
    out[i] = __builtin_creal(z[i] * a[i]) + a[i] / 3;
}
// IR-LABEL: @real_part
// IR-NOT: constrained.fadd.v2f64
// IR: constrained.fmuladd.f64

#include "test.h"
int main(void) {
  double out[80] = {0}, a[80] = {3};
  invariant_product(out, 2, 3, 80);
  halved(out, a, 80);
  EXPECT(out[0] == 7.5 && out[79] == 6);
}
