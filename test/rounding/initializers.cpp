// Operations outside a function's body, in constexpr functions and in the head of a range-based for.
// RUN: %check --no-force %s -- -Wshadow -Wunused-macros
// RUN: %check %s -- -std=c++17 -pedantic
#include "round.h"
#include <list>

static double one() { return IS_NEAREST(), opaque(1); }

#pragma STDC FENV_ROUND FE_UPWARD
struct Base {
  double part;
  explicit Base(double x) : part(x) { IS_NEAREST(); }
};
struct Third : Base {
  double value;
  const float narrow;
  double fallback = value / 1 / 3;
  Third(double x, double y) : Base(x / 3), value(x), narrow(y) {}
};
template <class T> struct Scaled {
  T value, narrow;
  Scaled(T x, double y) : value(x / 3), narrow(y) {}
};
struct Literal {
  double value;
  constexpr Literal(double x) : value(x / 3) {}
};
static double global = one() / 3;
static double defaulted(double x = one() / 3) { return x; }
constexpr double third(double x) { return x / 3; }
template <class T> constexpr T third_of(T x) { return x / 3; }

static float last(const std::list<double> &values) {
  float kept = 0;
  for (float x : values)
    kept = x;
  return kept;
}
#pragma STDC FENV_ROUND FE_DYNAMIC
constexpr double caller(double x) { return third(x); }

// The loop may not take the direction of its block: its head converts in the dynamic mode.
static float outside(const double (&values)[1]) {
  float kept = 0;
  for (float x : values) {
#pragma STDC FENV_ROUND FE_UPWARD
    kept = x * 1;
  }
  return kept;
}

int main() {
  EXPECT(outside({opaque(0.7)}) == 0.7f);
  Third t(one(), opaque(0.7));
  EXPECT(t.part == UP && t.fallback == UP && t.narrow == 0x1.666668p-1f);
  EXPECT(Scaled<double>(one(), 0).value == UP && Literal(one()).value == UP);
  EXPECT(Scaled<float>(1, opaque(0.7)).narrow == 0x1.666668p-1f);
  EXPECT(global == UP && defaulted() == UP && last({opaque(0.7)}) == 0x1.666668p-1f);
  // A compiler would compute these to nearest, if it could.
  const double folded = third(1), also = third_of(1.0);
  EXPECT(folded == UP && also == UP && caller(1) == UP);
  IS_NEAREST();
}
