// A vector loop that tests a typedef survives a second rewrite, though it was not written in place.
// RUN: %fenv-outline %s -o %t.c
// RUN: %fenv-outline %t.c -o %t.again.c
// RUN: FileCheck %s < %t.again.c
// CHECK: {{FENV_HAS_TYP[E]\(double, }}
#pragma STDC FENV_ACCESS ON

typedef double Real;

void scale(Real *out, Real by, int n) {
  for (int i = 0; i < n; i++)
    out[i] /= by;
}
