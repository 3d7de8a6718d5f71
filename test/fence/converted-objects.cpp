// In a template, an operand may be an object that a conversion function turns into a number.
// RUN: %check --warns %s
#include "test.h"
#include <functional>

struct Metres {
  double value;
  operator double() const { return value; }
};

#pragma STDC FENV_ACCESS ON
template <class T> double square(T x) { return x * x; }
template <class To, class T> To cast(T x) { return To(x); }
template <class To, class T> To returned(T x) { return x; }

template <class F> static bool follows_mode(F compute) {
  fesetround(FE_UPWARD);
  const double high = compute();
  fesetround(FE_DOWNWARD);
  const double low = compute();
  fesetround(FE_TONEAREST);
  return low < high;
}

int main() {
  const Metres x{opaque(0.1)};
  EXPECT(follows_mode([=] { return square(x); }));
  EXPECT(follows_mode([=] { return square(std::cref(x.value)); }));
  EXPECT(follows_mode([=] { return cast<float>(x); }));
  EXPECT(follows_mode([=] { return returned<float>(x); }));
}
