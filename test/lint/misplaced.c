// A misplaced pragma is a finding, not an error, and does not hide the others.
// RUN: %exits 1 fenv-outline --lint %s 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: %exits 2 fenv-outline %s
#include <fenv.h>
#define STRICT _Pragma("STDC FENV_ACCESS ON")

static double late(double a) {
  a *= 2;
  // CHECK: :[[@LINE+1]]:1: warning: this pragma is not at the start of a block{{.*}}[misplaced-pragma]
#pragma STDC FENV_ACCESS ON
  fesetround(FE_UPWARD);
  // CHECK: :[[@LINE+1]]:3: warning: {{.*}}[misplaced-pragma]
  STRICT
  // CHECK: :[[@LINE+1]]:1: warning: {{.*}}[misplaced-pragma]
#pragma STDC FENV_ROUND FE_UPWARD
  // CHECK: :[[@LINE+1]]:10: warning: {{.*}}[env-outside-pragma]
  return a / 3;
}
