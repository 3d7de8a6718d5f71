// A comment silences one rule in one place.
// RUN: %exits 1 fenv-outline --lint %s 2>&1 | FileCheck %s --implicit-check-not=warning:
#include <fenv.h>

static double quiet(double a) {
#if 0 // fenv-outline: ignore pragma-disabled
#pragma STDC FENV_ACCESS ON
#endif
  /* fenv-outline: ignore mode-not-restored, env-outside-pragma (it is known to work) */
  fesetround(FE_UPWARD);
  fesetround(FE_DOWNWARD); // fenv-outline: ignore env-outside-pragma
  fesetround(FE_UPWARD);   // fenv-outline: ignore misplaced-pragma
  // CHECK: :[[@LINE+2]]:10: warning:
  // CHECK: :[[@LINE-2]]:3: note:
  return a / 3;
}

// At the access it silences all that follows from it, and at a finding that finding.
static double third(double a) { return a / 3; }
static double at_access(double a) {
  fesetround(FE_UPWARD); // fenv-outline: ignore env-outside-pragma
  return third(a) / 5;
}

static double at_finding(double a) {
  fesetround(FE_UPWARD);
  return a / 5; // fenv-outline: ignore env-outside-pragma
}
