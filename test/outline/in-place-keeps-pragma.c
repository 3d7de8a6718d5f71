// A region loses its pragma to fences only if every later build finds all its operations fenced.
// RUN: cp %s %t.c && %fenv-outline --no-calls --explain -i %t.c 2>&1 | FileCheck %s
// RUN: %clang -O2 -DDIVIDE %t.c -o %t -lm && %t
// RUN: cp %t.c %t.again.c && %fenv-outline --no-calls -i %t.again.c && diff %t.c %t.again.c
// CHECK-COUNT-3: [no-gain]
// CHECK: [fenced-in-line]
#include "test.h"

#ifdef DIVIDE
#define FACTOR (1.0 / 0.0)
#else
#define FACTOR 2.0
#endif
#define RATIO(x) ((x) / 0.0)

static void with_arm(double *x) {
  {
#pragma STDC FENV_ACCESS ON
    *x = *x * 2
#ifdef DIVIDE
         + 1.0 / 0.0
#endif
        ;
  }
}

static void with_constant(double *x) {
  {
#pragma STDC FENV_ACCESS ON
    *x = *x * FACTOR;
  }
}

static void with_macro(double *x) {
  {
#pragma STDC FENV_ACCESS ON
    *x = *x * RATIO(1.0);
  }
}

static void plain(double *x) {
  {
#pragma STDC FENV_ACCESS ON
    *x = *x * (1.0 / 0.0);
  }
}

int main(void) {
  void (*volatile functions[])(double *) = {with_arm, with_constant, with_macro, plain};
  for (int i = 0; i < 4; i++) {
    double x = 1;
    feclearexcept(FE_ALL_EXCEPT);
    functions[i](&x);
    EXPECT(fetestexcept(FE_DIVBYZERO));
  }
}
