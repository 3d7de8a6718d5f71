// A zero that is not written as a literal is fenced like one, and -0 comes of taking it from itself.
// RUN: %check %s
// RUN: fenv-outline %s -o %t.cpp -- -I %S/../Inputs 2>&1 | count 0
#include "test.h"
#include <cmath>
#include <cstring>
#include <limits>
#pragma STDC FENV_ACCESS ON

struct Range {
  double low, high;
};

template <class T> T negated(T x) { return T() - x; }

int main() {
  fesetround(FE_DOWNWARD);
  EXPECT(std::signbit(negated(opaque(0))) && std::signbit(double() - opaque(0)));
  EXPECT(std::signbit(double{} - double{}));
  Range empty{};
  EXPECT(std::signbit(empty.high - empty.low));
  double rest[3] = {opaque(1)};
  EXPECT(std::signbit(rest[1] - rest[2]));
  Range cleared;
  std::memset(&cleared, 0, sizeof cleared);
  EXPECT(std::signbit(cleared.high - cleared.low));
  double epsilon = std::numeric_limits<double>::epsilon();
  EXPECT(std::signbit(epsilon - epsilon));
  double table[] = {1.5, 1.5};
  for (double entry : table)
    EXPECT(std::signbit(entry - 1.5));
}
