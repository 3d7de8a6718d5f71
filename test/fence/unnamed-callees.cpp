// Strict code also runs functions that it does not name: those are strict too.
// RUN: %check %s
#include "test.h"
#include <memory>
#include <numeric>
#include <vector>

struct Third {
  double value;
  Third() {
    double one = 1;
    value = one / 3;
  }
};
struct Holder {
  Third parts[2];
};
struct Outer : Holder {
  int count;
  Outer() : count(1) {}
};

struct Quotient {
  double value;
  Quotient(int a, int b) : value(static_cast<double>(a) / b) {}
};
struct Heir : Quotient {
  using Quotient::Quotient;
};

struct Seventh {
  double value;
  Seventh(int n) : value(n / 7.0) {}
};

struct Shape {
  virtual double lower(double a, double b) const = 0;
  virtual ~Shape() = default;
};
struct Box : Shape {
  double lower(double a, double b) const override { return -(-a * b); }
};

template <class T> struct Wedge : Shape {
  double lower(double a, double) const override { return -(-a / T(7)); }
};
template <class T> struct Flush {
  T *to, value;
  ~Flush() { *to = -(-value / 7); }
};

struct Square {
  double side = 0.1;
  double area() const { return side * side; }
};
double ordinary(const Square &square) { return square.area(); }

static double through(const Shape &shape, double a, double b) {
#pragma STDC FENV_ACCESS ON
  return shape.lower(a, b);
}

int main() {
#pragma STDC FENV_ACCESS ON
  const double a = opaque(0.1), b = opaque(0.7);
  const std::unique_ptr<Square> square(new Square);
  fesetround(FE_UPWARD);
  const std::vector<double> terms{1, 0x1p-60};
  EXPECT(std::accumulate(terms.rbegin(), terms.rend(), 0.0) > 1);
  EXPECT(square->area() == a * a);
  Outer outer;
  Heir heir(1, 3);
  Seventh listed[] = {{1}, 2};
  EXPECT(listed[0].value == 0x1.2492492492493p-3 && listed[1].value == 0x1.2492492492493p-2);
  EXPECT(outer.parts[1].value == 0x1.5555555555556p-2);
  EXPECT(heir.value == 0x1.5555555555556p-2);
  double flushed;
  { Flush<double> flush{&flushed, a}; }
  EXPECT(flushed < a / 7 && through(Wedge<float>(), a, b) < a / 7);
  EXPECT(through(Box(), a, b) < a * b);
}
