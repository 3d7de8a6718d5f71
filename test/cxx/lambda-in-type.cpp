// A lambda in an alias or a structured binding is protected.
// RUN: %check %s -- -std=c++20
#include "test.h"

#define BOUNDS_DIFFER(a)                                                                           \
  fesetround(FE_DOWNWARD);                                                                         \
  const double low = a / 3;                                                                        \
  fesetround(FE_UPWARD);                                                                           \
  const double high = a / 3;                                                                       \
  fesetround(FE_TONEAREST);                                                                        \
  return low < high

using Plain = decltype([](double a) {
#pragma STDC FENV_ACCESS ON
  BOUNDS_DIFFER(a);
});

template <class T> using Generic = decltype([](T a) {
#pragma STDC FENV_ACCESS ON
  BOUNDS_DIFFER(a);
});

struct Pair {
  bool (*function)(double);
  int number;
};

auto [bound, number] = Pair{[](double a) {
#pragma STDC FENV_ACCESS ON
  BOUNDS_DIFFER(a);
}, 1};

int main() {
  EXPECT(Plain{}(opaque(1)));
  EXPECT(Generic<double>{}(opaque(1)));
  EXPECT(bound(opaque(number)));
}
