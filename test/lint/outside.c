// Uses of the environment that no pragma covers, direct or through helpers.
// RUN: %exits 1 fenv-outline --lint %s 2>&1 | FileCheck %s --implicit-check-not=warning:
#include <fenv.h>

static double direct(double a, double b) {
  fesetround(FE_UPWARD);
  // CHECK: :[[@LINE+2]]:10: warning: this division {{.*}} top of 'direct' [env-outside-pragma]
  // CHECK: :[[@LINE-2]]:3: note: 'fesetround' changes the mode
  return a / b;
}

static void round_up(void) { fesetround(FE_UPWARD); }
static double helped(double a, double b) {
  a /= b;
  round_up();
  return a;
}

static int raised_outside(double *a) {
  // CHECK: :[[@LINE+1]]:3: warning: this multiplication can run before a test of the flags
  *a *= *a;
  {
#pragma STDC FENV_ACCESS ON
    // CHECK: :[[@LINE+1]]:12: note: 'fetestexcept' tests the flags
    return fetestexcept(FE_OVERFLOW);
  }
}

void turned_off(void) {
#pragma STDC FENV_ACCESS ON
  {
#pragma STDC FENV_ACCESS OFF
    // CHECK: :[[@LINE+1]]:5: warning: 'feclearexcept' {{.*}} turned off
    feclearexcept(FE_ALL_EXCEPT);
  }
}

double covered(double a, double b) {
#pragma STDC FENV_ACCESS ON
  round_up();
  a /= b;
  fesetround(FE_TONEAREST);
  return a;
}

double only_reads(double a) { return fegetround() == FE_TONEAREST ? covered(a, 3) * 2 : 0; }

// Neither a function that only passes a call on, nor a comparison, can come out wrong.
static double passes_on(double a) { return direct(a, a); }
static int is_less(double a, double b) { return a < b; }
static int compares(double a) {
#pragma STDC FENV_ACCESS ON
  round_up();
  return is_less(a, 1);
}

// A finding that names only an access comes last.
// CHECK: :15:3: warning: 'round_up' changes or tests
