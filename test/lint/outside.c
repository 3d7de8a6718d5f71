// Uses of the environment that no pragma covers, direct or through helpers.
// RUN: %exits 1 fenv-outline --lint %s 2>&1 | FileCheck %s --implicit-check-not=warning:
#include <fenv.h>

double direct(double a, double b) {
  // CHECK: :[[@LINE+1]]:3: warning: 'fesetround' changes or tests {{.*}} top of 'direct' [env-outside-pragma]
  fesetround(FE_UPWARD);
  return a / b;
}

static void round_up(void) { fesetround(FE_UPWARD); }
double helped(double a, double b) {
  // CHECK: :[[@LINE+1]]:3: warning: 'round_up' changes
  round_up();
  return a / b;
}

int raised_outside(double *a) {
  *a *= *a;
  {
#pragma STDC FENV_ACCESS ON
    // CHECK: :[[@LINE+1]]:12: warning: 'fetestexcept' tests flags that arithmetic outside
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
