// --strict reaches the initializers of members and variables, and a function-try-block.
// RUN: fenv-outline --strict=used --explain %s -o %t.cpp 2>&1 | FileCheck %s --implicit-check-not="'ordinary'"
// RUN: %clangxx -O2 -Wall -Werror %t.cpp -o %t && %t
// RUN: fenv-outline --strict=all --launch %gxx -O2 %s -o %t && %t
//
// One run of lint's fixes does the same.
// RUN: cp %s %t.cpp && %exits 1 fenv-outline --lint -i %t.cpp && fenv-outline --lint %t.cpp
// RUN: fenv-outline --launch %gxx -O2 -Wall -Werror %t.cpp -o %t && %t
//
// RUN: fenv-outline --strict=used %s -o %t.cpp -- -std=c++14 2>&1 | FileCheck %s --check-prefix=OLD
// OLD: warning: cannot make the initializer of 'inverse' strict: no lambda can hold it
#include "test.h"

struct Weighted {
  double weight = 3;
  // CHECK-DAG: the initializer of 'inverse' is made strict
  double inverse = 1 / weight;
};
template <class T> struct Listed {
  T weight = 3, parts[2] = {1 / weight, 2 / weight};
};
struct Unused {
  double weight = 3, ordinary = 1 / weight;
};

struct Tried {
  double value;
  // CHECK-DAG: 'Tried' is made strict
  explicit Tried(double n) try : value(1 / n) {
  } catch (...) {
  }
};

static double three = 3;
// CHECK-DAG: the initializer of 'lazy' is made strict
static thread_local double lazy = 1 / three;

// Under the pragma this would be no constant, and so could not be narrowed.
static float narrowed(double x) {
  float third{1.0 / 3};
  return third + x;
}

int main() {
  fesetround(FE_UPWARD);
  for (double third : (double[]){Weighted().inverse, Tried(3).value, lazy, Listed<double>().parts[0]})
    EXPECT(third == 0x1.5555555555556p-2);
  EXPECT(narrowed(0) == 0x1.555556p-2f);
}
