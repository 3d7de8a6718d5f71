// The vector loop is entered only where it is right and where its loads need not wait for stores.
// RUN: %fenv-outline --compiler %clang %s -o %t.c
// RUN: sed 's/FENV_VEC_STORE(doubles/entered = 1, &/' %t.c > %t.counted.c
// RUN: %clang -O2 %t.counted.c -o %t && %t
// REQUIRES: x86-64
#include "test.h"
#pragma STDC FENV_ACCESS ON

static int comb(double *out, int lag, int n) {
  int entered = 0;
  for (int i = 0; i < n; i++)
    out[i + lag] = out[i] * 0.75;
  return entered;
}

static int rows(double *out, int count, int n) {
  int entered = 0;
  for (int row = 0; row < count; row++)
    for (int i = 0; i < n; i++)
      out[i] /= 3;
  return entered;
}

int main(void) {
  static double out[400];
  EXPECT(!comb(out, 1, 200) && !comb(out, 7, 200) && !comb(out, 21, 200));
  EXPECT(comb(out, 0, 200) && comb(out, 8, 200) && comb(out, 101, 200) && comb(out + 1, -1, 200));
  EXPECT(!comb(out, 0, 63) && comb(out, 0, 64));
  EXPECT(!rows(out, 4, 8) && !rows(out, 100, 7) && rows(out, 100, 8) && rows(out, 1, 200));
}
