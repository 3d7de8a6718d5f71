// Conditional groups inside the region, around its pragma and across its braces stay balanced.
// RUN: %check %s
#include "test.h"

#define PRECISE 1

#if PRECISE
static double arms(double x) {
#else
static float arms(float x) {
#endif
  FREED();
#if PRECISE
  if (x > 0) {
#else
  if (x) {
#endif
#ifdef FE_UPWARD
#pragma STDC FENV_ACCESS ON
#endif
    fesetround(FE_UPWARD);
#if !PRECISE
    not even C {;
#elif PRECISE == 1
    x /= 3;
#endif
    fesetround(FE_TONEAREST);
#ifdef PRECISE
  }
  x += 1;
#else
  }
#endif
  return x;
}

  int main(void) {
    printf("%a\n", arms(opaque(0.5)));
  }
// OUT: 0x1.2aaaaaaaaaaabp+0
