// Smooths a signal, then encloses the slope between its ends with an interval class.
//
// A guard sets the rounding mode and its destructor restores it. The operators round upward only,
// and get a lower bound by negating twice.
#include <cfenv>
#include <cstddef>
#include <cstdio>
#include <vector>
#include "fenv-runtime.h"

class RoundingGuard {
public:
  explicit RoundingGuard(int mode) {
#if defined __clang__ || !defined __GNUC__
#pragma STDC FENV_ACCESS ON
#endif
    saved = std::fegetround();
    std::fesetround(mode);
  }
  ~RoundingGuard() {
#if defined __clang__ || !defined __GNUC__
#pragma STDC FENV_ACCESS ON
#endif
    std::fesetround(saved);
  }
  RoundingGuard(const RoundingGuard &) = delete;
  RoundingGuard &operator=(const RoundingGuard &) = delete;

private:
  int saved;
};

// The operators need a RoundingGuard for FE_UPWARD.
struct Interval {
  double lower, upper;

  Interval operator-(Interval other) const {
#if defined __clang__ || !defined __GNUC__
#pragma STDC FENV_ACCESS ON
#endif
    return {-FENV_FENCE(FENV_FENCE(other.upper) - FENV_FENCE_TERM(lower)),
        FENV_FENCE(FENV_FENCE_TERM(upper) - FENV_FENCE(other.lower))};
  }

  // The divisor is positive.
  Interval operator/(double divisor) const {
#if defined __clang__ || !defined __GNUC__
#pragma STDC FENV_ACCESS ON
#endif
    divisor = FENV_FENCE(divisor);
    return {-FENV_FENCE(FENV_FENCE(-lower) / divisor), FENV_FENCE(FENV_FENCE(upper) / divisor)};
  }
};

template <typename T> Interval smoothed_slope(std::vector<T> signal, int passes) {
  std::vector<T> next = signal;
  const std::size_t size = signal.size();
  for (int pass = 0; pass < passes; pass++) {
    for (std::size_t i = 1; i + 1 < size; i++)
      next[i] = (signal[i - 1] + signal[i + 1]) * T(0.25) + signal[i] * T(0.5);
    signal.swap(next);
  }

  const double first = signal[1], last = signal[size - 2], distance = size - 3;
  return [&, first, last, distance]() FENV_ATTRIBUTE(noinline) -> Interval {
#if defined __clang__ || !defined __GNUC__
#pragma STDC FENV_ACCESS ON
#endif
    RoundingGuard upward(FE_UPWARD);
    return (Interval{last, last} - Interval{first, first}) / distance;
  }();
}

int main() {
  std::vector<float> signal(1024);
  for (std::size_t i = 0; i < signal.size(); i++)
    signal[i] = float(1 + i + i * 37 % 101);
  const Interval slope = smoothed_slope(signal, 200000);
  std::printf("slope: [%.17g, %.17g]\n", slope.lower, slope.upper);
}
