// A constexpr host stays usable in constant expressions, also before C++17.
// RUN: %check %s -- -std=c++14 -pedantic-errors
// RUN: %check %s
#include "test.h"

struct Range {
  double low, high;
};

template <typename T> constexpr T shrink(T x, int times) {
  if (!__builtin_is_constant_evaluated())
    FREED();
  for (int i = 0; i < times; i++) {
    x = x + 0;
    {
#pragma STDC FENV_ACCESS ON
      x /= 2;
      if (x < 1)
        break;
    }
  }
  return x;
}

constexpr Range split(double x) {
  if (!__builtin_is_constant_evaluated())
    FREED();
  {
#pragma STDC FENV_ACCESS ON
    const double half = x / 2;
    if (half > 0)
      return {half, x};
  }
  return {0, 0};
}

static_assert(shrink(6.0, 9) == 0.75 && split(4).low == 2 && split(-4).low == 0, "");

int main() {
  EXPECT(shrink(opaque(6), 9) == 0.75 && split(opaque(4)).low == 2 && split(opaque(-4)).low == 0);
}
