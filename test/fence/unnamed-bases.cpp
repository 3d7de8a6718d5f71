// The constructors and default member initializers of a base that only an instance can name are strict.
// RUN: %check %s -- -std=c++17
#include "test.h"
#include <type_traits>

static double input;

struct Built {
  Built() : low(-(-input * 0.3)) {}
  double low;
};
struct Defaulted {
  double low = -(-input * 0.3);
};
struct Chosen {
  Chosen() : low(-(-input * 0.3)) {}
  double low;
};
template <class T> struct Traits {
  using type = Built;
};
template <> struct Traits<float> {
  using type = Defaulted;
};
template <class T> struct Derived : Traits<T>::type {
  Derived(T) {}
};
template <bool B> struct Either : std::conditional_t<B, Chosen, std::true_type> {};

template <class T> struct Scaled {
  Scaled(T a) : factor(a) {}
  T factor;
  T low = -(-factor * 0.3);
};
template <class T> struct Heir : Scaled<T> {
  using Scaled<T>::Scaled;
};

#pragma STDC FENV_ACCESS ON
int main() {
  input = opaque(0.1);
  fesetround(FE_DOWNWARD);
  const double product = input * 0.3;
  fesetround(FE_UPWARD);
  EXPECT(Derived<double>(1).low == product);
  EXPECT(Derived<float>(1).low == product);
  EXPECT(Either<true>().low == product);
  EXPECT(Heir<double>(input).low == product);
}
