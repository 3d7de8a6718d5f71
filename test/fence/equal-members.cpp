// The difference of equal numbers is -0 when rounding downward, also if only inlining shows them.
// RUN: %check %s
#include "test.h"
#include <algorithm>
#include <cmath>
#pragma STDC FENV_ACCESS ON

template <class T> struct Interval {
  Interval(T v) : low(v), high(v) {}
  T width() const { return high - low; }
  T outer() const { return width(); }
  Interval operator-(const Interval &other) const { return low - other.high; }
  T low, high;
};

struct Ray {
  Ray(double end) : start(1), end(end) {}
  double start, end;
};

int main() {
  const auto less_two = [](double x) { return x - 2; };
  fesetround(FE_DOWNWARD);
  const Interval<double> one(1);
  EXPECT(std::signbit(one.outer()) && std::signbit((one - 1).low));
  EXPECT(std::signbit(Ray(opaque(3)).start - 1));
  EXPECT(std::signbit(less_two(2)) && std::signbit(std::max(1.0, 2.0) - 2));
}
