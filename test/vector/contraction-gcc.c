// GCC fuses a product with a sum in another statement, in the vector loop as in the scalar one.
// REQUIRES: avx2
// RUN: %check %s -- -I%S/Inputs -march=x86-64-v3 -ffp-contract=on
// RUN: %gcc -O2 -march=x86-64-v3 -ffp-contract=fast -I%S/Inputs %t.d/contraction-gcc.c -lm -o %t && %t
#include "compare.h"
#pragma STDC FENV_ACCESS ON

TWINS(held, int, for (i = 0; i < n; i++) {
  double product = a[i] * s->d[i];
  out[i] = product + a[i];
})
TWINS(twice, int, for (i = 0; i < n; i++) {
  double product = a[i] * 7;
  out[i] = (a[i] - product) / (product + s->d[i]);
})
// SAYS-COUNT-2: loop vectorised

int main(void) {
  EXPECT(AGREE(held));
  EXPECT(AGREE(twice));
}
