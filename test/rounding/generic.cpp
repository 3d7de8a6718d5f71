// Interval arithmetic as people write it in templates.
// RUN: %check --no-force %s -- -Wshadow -Wunused-macros
#include "round.h"
#include <algorithm>
#include <cmath>
#include <vector>

template <class T> struct Range {
  T lo, hi;
  Range(T low, T high) : lo(low), hi(high) { IS_NEAREST(); }
  T upper() const { return IS_NEAREST(), hi; }
  T &place() { return IS_NEAREST(), hi; }
};

template <class T> Range<T> sqrt(const Range<T> &);
static double first(float x, int) { return IS_NEAREST(), x; }
template <class T> static T seen(T x) { return IS_NEAREST(), x; }

template <class T> static Range<T> operator/(const Range<T> &a, const Range<T> &b) {
  Range<T> r(0, 0);
  {
#pragma STDC FENV_ROUND FE_DOWNWARD
    r.lo = a.lo / b.hi;
  }
  {
#pragma STDC FENV_ROUND FE_UPWARD
    r.hi = a.hi / b.lo;
  }
  return r;
}

#pragma STDC FENV_ROUND FE_UPWARD
template <class R> static auto ratio(const R &a, const R &b) { return a.hi / b.upper(); }
template <class T> static Range<T> thirds(const Range<T> &a) { return Range<T>(a.lo / 3, a.hi / 3); }
template <class T> static Range<T> listed(const Range<T> &a) { return {a.lo / 3, seen(a.hi) / 3}; }
template <class T> static T narrowed(double x) { return x; }
template <class T> static T by_float(T x) { return float(x); }
template <class T> static T passed(T x, int n) { return first(x, n); }
template <class T> static T root(const Range<T> &a) {
  using std::sqrt;
  return sqrt(std::max(a.lo * 3, std::abs(a.hi * 3)));
}
template <class T> static T plain_root(T x) { return sqrt(x); }
template <class T> static T sum(const std::vector<T> &v, const std::vector<Range<T>> &w) {
  T total(0);
  for (std::size_t i = 0; i < v.size(); i++)
    total += v[i] / 3;
  for (const auto &r : w)
    total += r.hi / 3;
  return total;
}
template <class T> static void update(Range<T> &a) {
  auto by = a.lo * 3;
  a.place() /= by;
}
template <class T, class V> static T last(const V &v) {
  T kept = 0;
  for (T x : v)
    kept = x;
  return kept;
}
template <class T> static T counted(int n) {
  std::vector<T> v(n);
  v.resize(n + 1);
  v.at(n) = Range<T>(0.5, T(n * 16777217)).hi;
  return *std::max_element(v.begin(), v.begin() + (n + 1));
}
#pragma STDC FENV_ROUND FE_DYNAMIC

int main() {
  Range<double> one(opaque(1), opaque(1)), three(opaque(3), opaque(3));
  EXPECT((one / three).lo == NEAR && (one / three).hi == UP && ratio(one, three) == UP);
  EXPECT(thirds(one).lo == UP && listed(one).lo == UP && listed(one).hi == UP);
  EXPECT(narrowed<float>(opaque(0.7)) == 0x1.666668p-1f && root(one) == 0x1.bb67ae8584cabp+0);
  EXPECT(sum<double>({opaque(1)}, {one}) == 2 * UP);
  EXPECT(last<float>(std::vector<double>{opaque(0.7)}) == 0x1.666668p-1f);
  EXPECT(plain_root(opaque(3)) == 0x1.bb67ae8584cabp+0);
  EXPECT(by_float(opaque(0.7)) == 0x1.666668p-1f && passed(opaque(0.7), 0) == 0x1.666668p-1f);
  EXPECT(counted<float>(1) == 16777218);
  update(one);
  EXPECT(one.hi == UP);
  IS_NEAREST();
}
