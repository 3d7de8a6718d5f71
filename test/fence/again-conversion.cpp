// A second rewrite sees that a conversion function's call has been fenced, and changes nothing.
// RUN: %check %s
#include "test.h"

struct Pair {
  double x, y;
  operator float() const { return y * x; }
};
struct Base {
  virtual double part() const { return 1; }
  double whole() const { return 1 + part(); }
};
struct Derived : Base {
  double side;
  double part() const { return 1.0f * Pair{side, side}; }
};

int main() {
#pragma STDC FENV_ACCESS ON
  Derived derived;
  derived.side = opaque(3);
  EXPECT(derived.whole() == 10);
}
