// With --strict=used, a function's other loops stay out of its strict blocks.
// RUN: fenv-outline --strict=used --explain %s -o %t.c 2>&1 | FileCheck %s --check-prefix=SAYS
// RUN: %clang -O2 -Wall -Werror %t.c -lm -o %t && %t | FileCheck %s
// RUN: %gcc -O2 -Wall -Werror %t.c -lm -o %t && %t | FileCheck %s
// RUN: %clang -S -emit-llvm %t.c -o - | FileCheck %s --check-prefix=IR
#include <fenv.h>
#include <stdio.h>

// SAYS: part of 'scale' is made strict
// IR-LABEL: define {{.*}} @scale(
// IR: fmul double
static void scale(double *y, int n) {
  int saved = fegetround();
  fesetround(FE_DOWNWARD);
  const double low = 1.0 / n;
  fesetround(FE_UPWARD);
  double unset, high = 1.0 / n, step = high - low;
  unset = step;
  fesetround(saved);
  for (int i = 0; i < n; i++)
    y[i] = y[i] * unset;
}

// SAYS: part of 'nested' is made strict
// IR-LABEL: define {{.*}} @nested(
// IR: fmul double
static int nested(double *y, int n) {
  int overflows = 0;
  for (int round = 0; round < 2; round++) {
    for (int i = 0; i < n; i++)
      y[i] *= 0x1p500;
    feclearexcept(FE_OVERFLOW);
    (void)(y[0] * y[1]);
    overflows += fetestexcept(FE_OVERFLOW) != 0;
  }
  return overflows;
}

// Its declaration cannot move up, past a use of another variable of that name.
// SAYS: remark: 'hidden' is made strict
double third = 3;
static double hidden(double *y, int n) {
  fesetround(FE_UPWARD);
  y[0] = 1 / third;
  double third = y[0];
  fesetround(FE_TONEAREST);
  for (int i = 1; i < n; i++)
    y[i] = third * 2;
  return y[1];
}

// SAYS: part of 'deduced' is made strict
static void deduced(double *y, int n) {
  fesetround(FE_UPWARD);
  __auto_type step = 1.0 / n;
  fesetround(FE_TONEAREST);
  for (int i = 0; i < n; i++)
    y[i] = step * 2;
}

// SAYS-NOT: 'main' is made strict
int main(void) {
  double y[] = {1, 1, 1};
  scale(y, 3);
  printf("%a\n", y[0]);            // CHECK: 0x1p-54
  printf("%d\n", nested(y, 3));    // CHECK-NEXT: 1
  printf("%a\n", hidden(y, 3));    // CHECK-NEXT: 0x1.5555555555556p-1
  deduced(y, 3);
  printf("%a\n", y[2]);            // CHECK-NEXT: 0x1.5555555555556p-1
}
