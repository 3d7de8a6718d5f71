/* The output is C89, and includes <fenv.h> by itself.
   RUN: %check %s -- -std=c89 -pedantic-errors
   RUN: cp %s %t.c && fenv-outline -i %t.c -- -std=c89 && not grep '^.line' %t.c
   RUN: %clang -std=c89 -pedantic-errors -O2 %t.c -o %t -lm && %t | FileCheck %s --check-prefix=OUT
*/
#include <stdio.h>

static volatile double one = 1;
static double third(double x) { return x / 3; }

int main(void) {
#pragma STDC FENV_ROUND FE_UPWARD
  double up = one / 3;
  double nearest = third(one);
  double literal = 0.3;
  (printf)("%.17g %.17g %.17g\n", up, nearest, literal);
  return 0;
}
/* OUT: 0.33333333333333337 0.33333333333333331 0.30000000000000004
 */
