// An operation of dependent type is fenced for whatever it turns out to be.
// RUN: %check %s
#include "test.h"
#include <array>
#include <cmath>

struct Plain {
  double value;
  Plain(double start = 0) : value(start) {}
  friend Plain operator/(Plain a, Plain b) { return a.value / b.value; }
  Plain &operator/=(Plain other) { return value /= other.value, *this; }
  bool operator<(Plain other) const { return value < other.value; }
};

struct Fixed {
  double value;
  Fixed(double start) : value(start) {}
  Fixed(const Fixed &) = delete;
  Fixed operator/(const Fixed &other) const { return value / other.value; }
  bool operator<(const Fixed &other) const { return value < other.value; }
};

// So that a dependent `/` is shown as a call.
Plain operator/(Plain a, const char *);

template <typename T> static T ratio(const T &a, const T &b) { return a / b; }

#pragma STDC FENV_ACCESS ON

template <typename T> static bool divides(const T &a, const T &b) {
  fesetround(FE_DOWNWARD);
  const T low = a / b;
  const T less = ratio(a, b);
  fesetround(FE_UPWARD);
  const T high = a / b;
  const T more = ratio(a, b);
  fesetround(FE_TONEAREST);
  return low < high && less < more;
}

template <typename T> static bool assigns(T a) {
  T low = a, high = a, less, more;
  fesetround(FE_DOWNWARD);
  low /= 3;
  less = T(1) / T(3);
  fesetround(FE_UPWARD);
  high /= 3;
  more = T(1) / T(3);
  fesetround(FE_TONEAREST);
  return low < high && less < more;
}

template <typename Narrow, typename Wide> static bool converts(Wide x, long big) {
  Narrow low, high;
  fesetround(FE_DOWNWARD);
  low = x;
  const Narrow less = x, root = std::sqrt(Narrow(3)), down = static_cast<Narrow>(big);
  fesetround(FE_UPWARD);
  high = x;
  const Narrow more = x, other = std::sqrt(Narrow(3)), up = static_cast<Narrow>(big);
  fesetround(FE_TONEAREST);
  fesetround(FE_UPWARD);
  const Narrow rounded = big;
  fesetround(FE_TONEAREST);
  return rounded == up && low < high && less < more && root < other && down < up;
}

template <typename... Terms> static bool folds(Terms... terms) {
  fesetround(FE_DOWNWARD);
  const double low = (terms + ...);
  fesetround(FE_UPWARD);
  const double high = (... + terms);
  fesetround(FE_TONEAREST);
  return low < high;
}

template <typename T> static T rounds_down(T x) {
  fesetround(FE_DOWNWARD);
  const T whole = std::rint(x);
  fesetround(FE_TONEAREST);
  return whole;
}

template <typename T, T N> constexpr T constant(T x) {
  std::array<T, N + 1> values{};
  values[N - 1] += x * N;
  return values[N - 1] / 2;
}
static_assert(constant<int, 2>(3) == 3);

#pragma STDC FENV_ACCESS OFF

int main() {
  const double one = opaque(1), three = opaque(3);
  EXPECT(divides(one, three) && divides<long double>(one, three));
  EXPECT(divides<Plain>(one, three) && divides<Fixed>(one, three));
  EXPECT(assigns(one) && assigns(float(one)) && assigns(Plain(one)));
  EXPECT(converts<float>(one / three, 0x1000001));
  EXPECT(folds(one, 0x1p-60));
  EXPECT(rounds_down(-three / 2) == -2 && rounds_down(float(-three / 2)) == -2);
}
