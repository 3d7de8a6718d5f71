// A constructor that is reached through `using Base::Base`, or as that of a dependent base, is strict.
// RUN: %check %s -- -std=c++17
#include "test.h"
#include <optional>

template <int> struct ProductBase {
  ProductBase(double a, double b) : low(-(-a * b)) {}
  double low;
};
struct Product : ProductBase<0> {
  using ProductBase<0>::ProductBase;
};

template <class T> struct Quotient {
  Quotient(T a, T b) : low(-(-a / b)) {}
  T low;
};
template <class T> struct Derived : Quotient<T> {
  using Quotient<T>::Quotient;
};

struct Scaled {
  template <class T> Scaled(T a) : low(-(-a * 0.3)) {}
  double low;
};
template <class Base> struct Mixin : Base {
  using Base::Base;
};

namespace detail {
struct Bound {
  Bound(double a) : low(-(-a * 0.3)) {}
  double low;
};
} // namespace detail
struct Bound : detail::Bound {
  using detail::Bound::Bound;
};

#pragma STDC FENV_ACCESS ON
int main() {
  const double x = opaque(0.1);
  fesetround(FE_DOWNWARD);
  const double product = x * 0.3, quotient = x / 0.3;
  const std::optional<float> low = x;
  fesetround(FE_UPWARD);
  const std::optional<float> high = x;
  EXPECT(Product(x, 0.3).low == product);
  EXPECT(Derived<double>(x, 0.3).low == quotient);
  EXPECT(Mixin<Scaled>(x).low == product);
  EXPECT(Bound(x).low == product);
  EXPECT(*low < *high);
}
