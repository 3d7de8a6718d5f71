// Lint follows the mode into callees, and says first where a compiler is known to go wrong.
// RUN: %exits 1 fenv-outline --lint %s 2>&1 | FileCheck %s --implicit-check-not=warning:
//
// One run of the fixes is enough, and the program is then right.
// RUN: cp %s %t.c && %exits 1 fenv-outline --lint -i %t.c && fenv-outline --lint %t.c
// RUN: %gcc -Wall -Werror -fsyntax-only %t.c
// RUN: %clang -O2 %t.c -lm -o %t && %t
// RUN: fenv-outline --launch %gcc -O2 %t.c -lm -o %t && %t
#include <fenv.h>

static double plain(double a) { return a + 0x1p-60; }

// CHECK: :[[@LINE+1]]:{{.*}} warning: this multiplication may lose its two negations
static double down(double a, double b) { return -(-a * b); }
// CHECK: :[[@LINE+1]]:{{.*}} note: reached from 'forward' here
static double forward(double a, double b) { return down(a, b); }

static int is_wide(double a, double b) {
  // CHECK: :[[@LINE+3]]:{{.*}} note: reached from 'is_wide' here
  // CHECK: :[[@LINE+1]]:3: note: 'fesetround' changes the mode
  fesetround(FE_UPWARD);
  double low = forward(a, b), high = -forward(-a, b), more = plain(1);
  fesetround(FE_TONEAREST);
  return low < high && more > 1;
}

static int brackets(double n) {
  fesetround(FE_DOWNWARD);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the divisions on lines [[@LINE+1]] and [[@LINE+3]] may be merged
  double low = 1 / n;
  fesetround(FE_UPWARD);
  double high = 1/n;
  fesetround(FE_TONEAREST);
  return low < high;
}

static int is_folded(void) {
  fesetround(FE_UPWARD);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: this division may be done during compilation
  double third = 1.0 / 3;
  fesetround(FE_TONEAREST);
  return third == 0x1.5555555555555p-2;
}

static int divides_by_zero(double a) {
  feclearexcept(FE_ALL_EXCEPT);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: this division may be dropped
  (void)(1 / a);
  return fetestexcept(FE_DIVBYZERO);
}

// CHECK: :11:{{.*}} warning: this addition can run in a changed mode, but is not strict
// CHECK: warning: 'fesetround' changes {{.*}} top of 'is_wide'

// Its callees put the mode back.
int main(void) {
  volatile double tenth = 0.1;
  return !(is_wide(tenth, tenth * 7) && brackets(tenth * 30) && !is_folded() && divides_by_zero(0));
}
