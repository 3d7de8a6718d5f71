// --explain names what keeps each change of mode, and a file with nothing to gain keeps its bytes.
// REQUIRES: x86-64
// RUN: %fenv-outline --explain --compiler %clang %s -o %t.c 2>&1 | grep switches- | FileCheck %s
// RUN: cmp %s %t.c
#include <fenv.h>
#pragma STDC FENV_ACCESS ON

double unknown(double x);

// CHECK: [[@LINE+3]]:{{.*}} kept: it calls 'unknown', which is not a helper that can be seen
void callee(double *x) {
  fesetround(FE_UPWARD);
  *x = unknown(*x);
  fesetround(FE_TONEAREST);
}

// CHECK: kept: the mode of this operation depends on the path to it
void branch(double *x, int up) {
  if (up)
    fesetround(FE_UPWARD);
  *x /= 3;
  fesetround(FE_TONEAREST);
}

// CHECK: kept: it uses the flags
int flags(double *x) {
  fesetround(FE_UPWARD);
  *x /= 3;
  int is_inexact = fetestexcept(FE_INEXACT);
  fesetround(FE_TONEAREST);
  return is_inexact;
}

// CHECK: kept: its operations need each of them
void conversion(float *x, double y) {
  fesetround(FE_UPWARD);
  *x = (float)y;
  fesetround(FE_TONEAREST);
}

// Each correction would wait for the one before.
// CHECK: kept: its operations need each of them
void chain(double *x) {
  fesetround(FE_UPWARD);
  *x = x[1] + x[2] + x[3] + x[4] + x[5] + x[6];
  fesetround(FE_TONEAREST);
}

// CHECK: kept: it converts an unsigned integer
void whole(double *x, unsigned long n) {
  fesetround(FE_UPWARD);
  *x = (double)n / 3;
  fesetround(FE_TONEAREST);
}

// CHECK: kept: the loop's clauses compute, or call a function
void clauses(double *x) {
  for (double step = 1; step < 9.0; step *= 1.1) {
    fesetround(FE_UPWARD);
    *x += step;
  }
}

// CHECK: kept: it holds a preprocessor directive
void directive(double *x) {
  fesetround(FE_UPWARD);
#ifndef EXACT
  *x /= 3;
#endif
  fesetround(FE_TONEAREST);
}
