// Fences stay out of what must remain a constant, or cannot hold a statement.
// RUN: fenv-outline --launch %gcc -O2 -Werror -c %s -o %t.o 2>&1 | count 0
// RUN: fenv-outline --launch %gcc -O2 -DMACRO -c %s -o %t.o && cp %s %t.c
// RUN: fenv-outline -i %t.c -- -DMACRO 2>&1 | FileCheck %s && %gcc -O2 -DMACRO -c %t.c -o %t.o
// REQUIRES: x86-64
#include <emmintrin.h>
#pragma STDC FENV_ACCESS ON

double first(double length, const double x[(int)(length / 2)]) { return x[0] / length; }

void immediate(void) { __asm__ volatile("" : : "i"((int)(7.0 / 2))); }

#ifdef MACRO
#define THIRD(x) ((x) / 3 + 1)
// CHECK: cannot fence 'shifted'
__m128i shifted(__m128i bits, double *x) {
  *x = THIRD(*x) * THIRD(x[1]);
  return _mm_srli_si128(bits, 8);
}
#endif
