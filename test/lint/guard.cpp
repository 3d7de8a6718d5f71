// A guard needs the pragma where it is used, not where it is defined.
// RUN: %exits 1 fenv-outline --lint %s 2>&1 | FileCheck %s --implicit-check-not=warning:
#include <cfenv>

struct Upward {
  int saved = std::fegetround();
  Upward() { std::fesetround(FE_UPWARD); }
  ~Upward() { std::fesetround(saved); }
};

double lacking(double a, double b) {
  // CHECK: :[[@LINE+3]]:10: warning: this division can run in a changed mode
  // CHECK: :[[@LINE+1]]:10: note: 'Upward' changes the mode
  Upward guard;
  return a / b;
}

double covered(double a, double b) {
  a *= 2;
  {
#pragma STDC FENV_ACCESS ON
    Upward guard;
    return a / b;
  }
}

struct Sum {
  double total;
  ~Sum() {
#pragma STDC FENV_ACCESS ON
    Upward guard;
    total /= 3;
  }
};
double covers_itself(double a) {
  Sum sum{a};
  return a * 3;
}
