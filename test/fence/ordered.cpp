// The comparisons in std::max and its kin signal for a NaN, as `<` does.
// RUN: %check %s -- -Wfloat-conversion
#include "test.h"
#include <algorithm>
#include <limits>

#define SIGNALS(call)                                                                              \
  do {                                                                                             \
    feclearexcept(FE_ALL_EXCEPT);                                                                  \
    kept = call;                                                                                   \
    EXPECT(fetestexcept(FE_ALL_EXCEPT) == (x == x ? 0 : FE_INVALID));                              \
  } while (0)

static volatile double kept;

#pragma STDC FENV_ACCESS ON
template <class T> constexpr T larger(T a, T b) { return std::max(a, b); }
static_assert(larger(1.0, 2.0) == 2 && larger(3, 2) == 3);

namespace own {
struct Range {
  double low, high;
};
static Range max(const Range &a, const Range &b) { return {b.low, a.high}; }
} // namespace own

// Another instance of this text calls a function that takes no order.
template <class T> T hull(T a, T b) {
  using std::max;
  return max(a, b);
}

static double width(double a, double b) {
  const auto [low, high] = std::minmax(a, b);
  return high - low;
}

static void compare(double x) {
  const double values[] = {1, x, 3};
  SIGNALS(std::max<double>(x, 3));
  SIGNALS(std::min({1.0, x}));
  SIGNALS(std::clamp(x, 0.0, 1.0));
  SIGNALS(std::minmax(x, values[0]).first);
  SIGNALS(*std::max_element(values, values + 3));
  SIGNALS(larger(2.0, x));
  SIGNALS(0; (void)std::min(x, values[0]));
  SIGNALS(width(x, opaque(1)));
}

int main() {
  compare(opaque(2));
  compare(opaque(std::numeric_limits<double>::quiet_NaN()));
  EXPECT(hull(1.0, 2.0) == 2 && hull(own::Range{1, 4}, own::Range{2, 3}).low == 2);
  EXPECT(std::max(opaque(1), 2.0) == 2 && std::min(opaque(1), 2.0) == 1);
}
