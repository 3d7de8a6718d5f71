// A restore may be left out where the test shows that it would change nothing.
// RUN: %exits 1 fenv-outline --lint %s 2>&1 | FileCheck %s --implicit-check-not=warning:
#include <fenv.h>

double known(double x) {
  {
#pragma STDC FENV_ACCESS ON
    int old = fegetround();
    if (old != FE_UPWARD)
      fesetround(FE_UPWARD);
    x /= 3;
    if (old != FE_UPWARD)
      fesetround(old);
  }
  return x * 3;
}

double read_again(double x, int mode) {
  {
#pragma STDC FENV_ACCESS ON
    int old = fegetround();
    fesetround(mode);
    x /= 3;
    if (fegetround() != old) {
      fesetround(old);
    }
  }
  return x * 3;
}

static double mistaken(double x) {
  {
#pragma STDC FENV_ACCESS ON
    int old = fegetround();
    fesetround(FE_UPWARD);
    x /= 3;
    if (old != FE_TONEAREST)
      fesetround(old);
    // CHECK: :[[@LINE+1]]:3: warning: the block can end with the mode changed
  }
  return x * 3;
}
