// A comment silences one rule in one place.
// RUN: %exits 1 fenv-outline --lint %s 2>&1 | FileCheck %s --implicit-check-not=warning:
#include <fenv.h>

double quiet(double a) {
#if 0 // fenv-outline: ignore pragma-disabled
#pragma STDC FENV_ACCESS ON
#endif
  /* fenv-outline: ignore mode-not-restored, env-outside-pragma (it is known to work) */
  fesetround(FE_UPWARD);
  fesetround(FE_DOWNWARD); // fenv-outline: ignore env-outside-pragma
  fesetround(FE_UPWARD);   // fenv-outline: ignore misplaced-pragma
  // CHECK: :[[@LINE-1]]:3: warning:
  return a / 3;
}
