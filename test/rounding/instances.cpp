// A number that an instance of a template converts takes the direction, and the callee does not.
// RUN: %check --no-force %s -- -Wshadow -Wno-missing-braces
// RUN: grep -v 'Not with -i.$' %s >%t.cpp && fenv-outline -i %t.cpp -- -std=c++20 -I%S
// RUN: %gxx -std=c++20 -O1 -I%S %t.cpp -o %t && %t
#include "round.h"
#include <algorithm>
#include <array>
#include <cassert>
#include <complex>
#include <vector>

template <class T> struct Box {
  T value;
  Box(T x) : value(x) { IS_NEAREST(); }
  void set(const T &x) { IS_NEAREST(), value = x; }
  T operator*(T x) const { return IS_NEAREST(), x; }
};
template <class T> struct Pair { T first, second; };
struct Point {
  float x, y;
  Point(float a, float b) : x(a), y(b) { IS_NEAREST(); }
  ~Point() { IS_NEAREST(); }
};
struct Grid {
  float operator()(int, int) const { return IS_NEAREST(), 7; }
};
template <class T> static T seen(T x) { return IS_NEAREST(), x; }
static float first(float x, float) { return IS_NEAREST(), x; } // Not with -i.

#pragma STDC FENV_ROUND FE_UPWARD
template <class T> constexpr T variable = T(0.7L);
template <class T> struct Holder {
  static constexpr T constant = 0.7;
  Box<T> box;
  T value;
  Holder(double x) : box(x) { set(x); }
  void set(T x) { value = x; }
};
template <class T> static T defaulted(T x = 0.7) { return x; }
template <class T> static Box<T> boxed(double x) { return x; }
template <class T> static Pair<T> paired() { return {0.7, 1}; }
template <class T> static T member(double x) { return Point(x, 0).x; }
template <class T> static float pointed(T x) { return Point(x, x).y; }
template <int N> static float part() {
  static const float value = 7.0f / N;
  return value;
}
template <class... T> static float folded(T... x) { return (0.0f + ... + (seen(x) / 10)); }
template <class... T> static float expanded(T... x) { return first((x / 10)...); } // Not with -i.
template <class Range> static float last(const Range &range) {
  float kept = 0;
  for (const float &x : range)
    kept = x;
  return kept;
}
template <class Iterator> static float sum(Iterator begin, Iterator end) {
  float total = 0;
  for (Iterator i = begin + 1; i != end; ++i)
    total += *i / 10;
  return total;
}
template <class T> struct Result { typedef Pair<float> type; };
template <class T> static typename Result<T>::type chosen(T x) { return Pair<float>{x / 10, 0}; }
template <class Row> static void assign(Row &row) { row.at(0).first = row.at(0).second / 10; }
template <class T> static T &in_place(T &x) { return x /= 10; }
template <class T> static T checked(T x) {
  assert(x > 0.1);
  return x < 8 ? x / 10 : throw Point(0, 0);
}
template <class T> static float either(T x) {
  if constexpr (__is_class(T))
    return x.first / 10;
  else
    return x / 10;
}
template <class Matrix> static float diagonal(const Matrix &m, int i) { return m(i, i) / 10; } // Not with -i.
template <class F> static double applied(F f, double x) { return f(x / 3); } // Not with -i.

template <class T> static void convert(double x, T *out) {
  constexpr T seven = T(7), computed = seven / 10, listed[] = {0.7};
  static const T kept = T(7) / 10;
  std::vector<T> grown, filled(2, 0.7), braced{0.7};
  std::array<T, 2> fixed = {{0.7, 1}};
  Box<T> made(x), copied = x, set{0};
  const T &bound = x;
  grown.push_back(x);
  set.set(x);
  T all[] = {computed, listed[0], kept, grown[0], filled[0], braced[0], fixed[0], made.value,
             copied.value, set.value, bound, T{0.7}, made * x, std::max<T>(x, 0), seen<T>(x),
             std::complex<T>(x, 0).real(), variable<T>, Holder<T>::constant, Holder<T>(x).value,
             Holder<T>(x).box.value, defaulted<T>(), boxed<T>(x).value, paired<T>().first};
  std::copy(all, all + 23, out);
}

static float local(double x) {
  struct Local {
    float set, defaulted = opaque(0.7);
    Local(double y) : set(y) {}
  } object(x);
  Point nested[] = {{0.7, 1}};
  std::vector<std::vector<float>> rows{{0.7}};
  EXPECT(object.defaulted == object.set && nested[0].x == object.set && rows[0][0] == object.set);
  return object.set;
}
#pragma STDC FENV_ROUND FE_DYNAMIC

int main() {
  const float up = 0x1.666668p-1f; // To nearest, 0.7 becomes 0x1.666666p-1f.
  const double x = opaque(0.7);
  float narrow[23];
  double wide[23];
  convert(x, narrow);
  convert(x, wide);
  for (int i = 0; i < 23; i++)
    EXPECT(narrow[i] == up && (wide[i] == x || wide[i] == 0x1.6666666666667p-1));
  EXPECT(variable<double> == 0x1.6666666666667p-1 && variable<int> == 0);
  EXPECT(member<float>(x) == up && pointed(x) == up && part<10>() == up && local(x) == up);
  EXPECT(folded(7.0f, 0.0f) == up);
  EXPECT(expanded(7.0f, 0.0f) == up); // Not with -i.
  std::vector<Pair<float>> pairs{{0, 7}};
  assign(pairs);
  EXPECT(pairs[0].first == up && chosen(7.0f).first == up);
  float seven = 7;
  EXPECT(checked(seven) == up && either(seven) == up && either(Pair<float>{7, 0}) == up);
  EXPECT(&in_place(seven) == &seven && seven == up);
  try {
    checked(9.0f);
  } catch (const Point &) {
    IS_NEAREST();
  }
  std::vector<float> sevens{0, 7};
  EXPECT(last(std::vector<double>{x}) == up && sum(sevens.begin(), sevens.end()) == up);
  EXPECT(diagonal(Grid(), 0) == up && applied([](double y) { return seen(y); }, opaque(1)) == UP); // Not with -i.
  IS_NEAREST();
}
