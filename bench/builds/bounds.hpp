// A header-only interval library, whose regions every user compiles.
#pragma once
#include <algorithm>
#include <cfenv>
#include <cmath>

namespace bounds {

template <class T> struct Interval {
  T low, high;
};

template <class T> Interval<T> operator+(Interval<T> a, Interval<T> b) {
#pragma STDC FENV_ACCESS ON
  int mode = std::fegetround();
  std::fesetround(FE_UPWARD);
  Interval<T> sum{-(-a.low - b.low), a.high + b.high};
  std::fesetround(mode);
  return sum;
}

template <class T> Interval<T> operator*(Interval<T> a, Interval<T> b) {
#pragma STDC FENV_ACCESS ON
  int mode = std::fegetround();
  std::fesetround(FE_DOWNWARD);
  T low = std::min({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
  std::fesetround(FE_UPWARD);
  T high = std::max({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
  std::fesetround(mode);
  return {low, high};
}

inline Interval<double> root(double x) {
  Interval<double> result{x * 0.5, x * 2};
  {
#pragma STDC FENV_ACCESS ON
    int mode = std::fegetround();
    std::fesetround(FE_DOWNWARD);
    result.low = std::sqrt(result.low);
    std::fesetround(FE_UPWARD);
    result.high = std::sqrt(result.high);
    std::fesetround(mode);
  }
  return result;
}

} // namespace bounds
