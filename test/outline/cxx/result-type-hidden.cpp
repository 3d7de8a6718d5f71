// The name of the result's type may mean another type inside the function.
// RUN: %fenv-outline --force --compiler %clangxx %s -o %t.cpp 2>&1 | FileCheck %s
// RUN: %clangxx -O2 %t.cpp -o %t && %t
#include "test.h"

typedef double real;

static real by_local(double x) {
  using real = float;
  const real narrow = 1;
  {
    // CHECK: :[[@LINE+1]]:1: warning: {{.*}}hides a name{{.*}} [local-type]
#pragma STDC FENV_ACCESS ON
    return x / 3 * narrow;
  }
}

struct Counter {
  ::real by_member(double x);
  typedef int real;
};

// CHECK-NOT: warning:
real Counter::by_member(double x) {
  {
#pragma STDC FENV_ACCESS ON
    return x / 3;
  }
}

int main() {
  EXPECT(by_local(1) == 1.0 / 3 && Counter().by_member(1) == 1.0 / 3);
}
