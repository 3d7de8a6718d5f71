// Lint names an optimisation only where it could change a result.
// RUN: %exits 1 fenv-outline --lint %s 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: cp %s %t.cpp && %exits 1 fenv-outline --lint -i %t.cpp && fenv-outline --lint %t.cpp
#include <fenv.h>

double against_nearest(double a, double b) {
  double nearest = a / b;
  fesetround(FE_UPWARD);
  // CHECK: warning: the divisions on lines [[@LINE-2]] and [[@LINE+1]] may be merged
  double upper = a / b;
  fesetround(FE_TONEAREST);
  return upper - nearest;
}

double new_operand(double a, double b) {
  fesetround(FE_DOWNWARD);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: this division can run in a changed mode
  a = a / b;
  fesetround(FE_UPWARD);
  a = a / b;
  fesetround(FE_TONEAREST);
  return a;
}

double exact() {
  fesetround(FE_UPWARD);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: this division can run in a changed mode
  double quarter = 1.0 / 4;
  fesetround(FE_TONEAREST);
  return quarter;
}

// No directive can stand in a macro's argument, so the fix goes to the function around it.
#define CALL(...) (__VA_ARGS__)
double (*in_argument())(double) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: this division can run in a changed mode
  return CALL([](double a) { fesetround(FE_UPWARD), a /= 3, fesetround(FE_TONEAREST); return a; });
}
