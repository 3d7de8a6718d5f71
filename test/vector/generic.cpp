// Templates, ranges, iterators, algorithms and classes.
// RUN: %check %s
// RUN: %check --only=gcc %s -- -std=c++11
#include "test.h"
#include <algorithm>
#include <list>
#include <vector>
#pragma STDC FENV_ACCESS ON

template <class T, int Step> static void divide(T *x, int n, T by) {
  for (int i = 0; i < n; i++)
    x[i] = std::min(std::max(x[i] / by, T(Step)), T(9));
}
// SAYS: loop vectorised

template <class T, class Range> static void halve(Range &all, T by) {
  for (auto &x : all)
    x *= by;
}
// SAYS: loop not vectorised: its types depend on a template parameter

class Sum {
  double low, high;

  struct Guard {
    int saved = fegetround();
    ~Guard() { fesetround(saved); }
  };

public:
  Sum(double x) : low(x), high{x} {}
  Sum &operator+=(const Sum &other) {
    Guard guard;
    fesetround(FE_DOWNWARD);
    low += other.low;
    fesetround(FE_UPWARD);
    high += other.high;
    return *this;
  }
  bool holds(double x) const { return low < x && x < high; }
};

struct Gain {
  double factor;
  double of(double x) const { return x * factor; }
  void apply(std::vector<double> &all) const {
    for (double &x : all)
      x = of(x);
  }
};
// SAYS: loop vectorised

static bool walk(std::vector<double> &v, const std::vector<double> &tenths, double k) {
  for (auto it = v.begin() + 1; it != v.end(); ++it)
    *it += k;
  std::transform(v.begin(), v.end(), tenths.begin(), v.begin(), [k](double x, const double &y) {
    if (x > 100)
      return y;
    return x * k;
  });
  std::for_each(v.begin(), v.end(), [&](double &x) { x -= k; });
  Sum sum(0);
  for (double x : tenths)
    sum += x;
  return sum.holds(7.9);
}
// SAYS-COUNT-4: loop vectorised

// Neither may touch what the scalar loop would not.
static void share(std::vector<double> &v, const std::vector<double> *more, int total, int count) {
  for (double &x : v) {
    const int each = total / count;
    x *= each;
  }
  double x[80] = {};
  for (int i = 0; i < 80; i++)
    if (x[i] > 1)
      x[i] *= more->data()[i];
}
// SAYS: loop vectorised
// SAYS: an arm of its branch reads what other iterations do not

int main() {
  std::vector<double> empty;
  share(empty, nullptr, int(opaque(1)), int(opaque(0)));
  float f[79];
  double d[79];
  long double l[1] = {6};
  for (volatile int i = 0; i < 79; i = i + 1)
    d[i] = f[i] = float(i);
  divide<float, 1>(f, 79, 4), divide<double, 2>(d, 79, 2), divide<long double, 2>(l, 1, 2);
  EXPECT(f[0] == 1 && f[10] == 2.5 && f[78] == 9 && d[0] == 2 && d[9] == 4.5 && l[0] == 3);
  std::list<double> list(1, 4);
  halve(list, 0.5);
  std::vector<double> v(79, opaque(1)), tenths(79, 0.1);
  Gain{3}.apply(v);
  EXPECT(walk(v, tenths, 2) && list.front() == 2);
  EXPECT(v[0] == 4 && v[1] == 8 && v[77] == 8 && v[78] == 8);
}
