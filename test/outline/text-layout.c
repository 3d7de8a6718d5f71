// The new function reads as if written by hand: the user's names, comments and indentation.
// RUN: %check --only=clang --compiler=clang %s
#include "test.h"

static double upper(double a, double b) {
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    // Round away from the origin.
    fesetround(FE_UPWARD);
    a = opaque(a / b); /* The one operation that matters. */
    fesetround(FE_TONEAREST);
  }
  return a;
}
// TEXT:      static __attribute__((noinline)) double upper_fenv_{{[0-9]}}(double a, double b) {
// TEXT-NEXT: #pragma STDC FENV_ACCESS ON
// TEXT:      {{^}}  // Round away from the origin.
// TEXT-NEXT: {{^}}  fesetround(FE_UPWARD);
// TEXT-NEXT: {{^}}  a = opaque(a / b); /* The one operation that matters. */
// TEXT-NEXT: {{^}}  fesetround(FE_TONEAREST);
// TEXT-NEXT: {{^}}  return a;
// TEXT-NEXT: }
// TEXT:      static double upper(double a, double b) {
// TEXT:      a = upper_fenv_{{[0-9]}}(a, b);

int main(void) {
  printf("%a\n", upper(opaque(1), 3));
}
// OUT: 0x1.5555555555556p-2
