// A lambda in a list of bases is refused. Clang needs no help, and its pragma ends with it.
// RUN: not %fenv-outline %s -o %t.cpp -- -std=c++20 2>&1 | FileCheck %s
// RUN: %fenv-outline --compiler %clang --explain %s -o %t.cpp -- -std=c++20 2>&1 | count 0

struct Derived : decltype([](double a) {
// CHECK: :[[@LINE+1]]:1: error: a lambda cannot be rewritten in this place
#pragma STDC FENV_ACCESS ON
  return a / 3;
}) {};

double ordinary(double a) {
  return a / 3;
}
