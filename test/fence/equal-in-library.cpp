// A compiler also learns that two numbers are equal by way of the standard library.
// RUN: %check %s
// RUN: %if avx2 %{ %check --only=clang --compiler=%clang %s -- -mavx2 %}
#include "test.h"
#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>
#pragma STDC FENV_ACCESS ON

#define CASE static __attribute__((noinline)) double

struct Settings {
  static inline double scale = 1.0;
};
struct Shape {
  virtual double less_one(double x) const = 0;
};
struct Square final : Shape {
  double less_one(double x) const override { return x - 1.0; }
};
static double through_base(const Shape &shape) { return shape.less_one(1.0); }

CASE sized() {
  std::vector<double> zeros(2);
  return zeros[0] - zeros[1];
}
CASE filled(double x) {
  double pair[] = {x, x};
  std::fill(pair, pair + 2, 3.0);
  return pair[0] - 3.0;
}
CASE swapped(double x) {
  double two = 2.0;
  std::swap(x, two);
  return x - 2.0;
}
CASE bound() {
  auto [low, high] = std::make_pair(1.0, 1.0);
  return high - low;
}
CASE invoked() {
  return std::invoke([](double x) { return x - 1.0; }, 1.0);
}
CASE shared() { return Settings::scale = 2.0, Settings::scale - 2.0; }
CASE overridden() { return through_base(Square()); }

int main() {
  double x = opaque(7);
  fesetround(FE_DOWNWARD);
  EXPECT(std::signbit(sized()) && std::signbit(filled(x)) && std::signbit(swapped(x)));
  EXPECT(std::signbit(bound()) && std::signbit(invoked()) && std::signbit(shared()));
  EXPECT(std::signbit(overridden()));
}
