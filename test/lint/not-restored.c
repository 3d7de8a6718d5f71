// Each way out of a block that leaves the mode changed.
// RUN: %exits 1 fenv-outline --lint %s 2>&1 | FileCheck %s --implicit-check-not=warning:
#include <fenv.h>

double early(double a, double b) {
  {
#pragma STDC FENV_ACCESS ON
    int saved = fegetround();
    fesetround(FE_UPWARD);
    if (b == 0)
      // CHECK: :[[@LINE+1]]:7: warning: this leaves the block with the mode changed{{.*}}[mode-not-restored]
      return 0;
    a /= b;
    fesetround(saved);
  }
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_DOWNWARD);
    // CHECK: :[[@LINE+1]]:3: warning: the block can end with the mode changed
  }
  return a * 2;
}

void sets_for_caller(void) {
#pragma STDC FENV_ACCESS ON
  fesetround(FE_UPWARD);
}
