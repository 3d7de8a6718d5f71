// An interval type whose operators each set the mode through a guard. Operands are positive.
#include "../kernel.h"
#pragma STDC FENV_ACCESS ON

namespace {
class Rounding {
  int saved = fegetround();

public:
  explicit Rounding(int mode) {
    fesetround(mode);
  }
  ~Rounding() {
    fesetround(saved);
  }
};

struct Interval {
  double low, high;
};

Interval operator+(Interval x, Interval y) {
  Rounding guard(FE_DOWNWARD);
  const double low = x.low + y.low;
  fesetround(FE_UPWARD);
  return {low, x.high + y.high};
}

Interval operator*(Interval x, Interval y) {
  Rounding guard(FE_DOWNWARD);
  const double low = x.low * y.low;
  fesetround(FE_UPWARD);
  return {low, x.high * y.high};
}
} // namespace

double kernel(Arrays *s, int n) {
  for (int i = 0; i < n; i++) {
    const Interval x{s->a[i], s->a[i]}, y{s->b[i], s->b[i]};
    const Interval z = (x * x + y) * x;
    s->low[i] = z.low;
    s->high[i] = z.high;
  }
  return s->high[0];
}
