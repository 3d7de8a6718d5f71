// A guard that is given some other mode does not restore the host's.
// RUN: %fenv-outline --force %s -o %t.cpp 2>&1 | FileCheck %s
#include <fenv.h>

struct Restore {
  explicit Restore(int saved) : mode(saved) {}
  ~Restore() { fesetround(mode); }
  int mode;
};

double saved_late(double x) {
  {
    // CHECK: :[[@LINE+1]]:1: warning: {{.*}} [mode-outlives-region]
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    Restore restore(fegetround());
    x /= 3;
  }
  return x / 3;
}

double passed_in(double x, int mode) {
  {
    // CHECK: :[[@LINE+1]]:1: warning: {{.*}} [mode-outlives-region]
#pragma STDC FENV_ACCESS ON
    Restore restore(mode);
    x /= 3;
  }
  return x / 3;
}
