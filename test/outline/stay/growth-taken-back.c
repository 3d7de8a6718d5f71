// A larger region that would not free its host leaves no trace, and does not hold back another.
// RUN: %fenv-outline --force --compiler %clang %s 2>%t.said | grep -v '^ *//' | FileCheck %s
// RUN: FileCheck --check-prefix=SAYS %s < %t.said
#include <fenv.h>

// CHECK: double leaks(double a) {
// CHECK-NEXT: a *= 2;
// CHECK-NEXT: fesetround(FE_UPWARD);
double leaks(double a) {
  a *= 2;
  fesetround(FE_UPWARD);
  {
    // SAYS: :[[@LINE+1]]:1: warning: {{.*}} [host-uses-environment]
#pragma STDC FENV_ACCESS ON
    a /= 3;
  }
  if (a > 1)
    fesetround(FE_TONEAREST);
  return a;
}

// SAYS-NOT: warning:
// CHECK: a = restores_fenv_1(a);
double restores(double a) {
  a *= 2;
  fesetround(FE_UPWARD);
  {
#pragma STDC FENV_ACCESS ON
    a /= 3;
  }
  fesetround(FE_TONEAREST);
  return a;
}
