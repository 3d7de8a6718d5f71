// Strict code reaches the same functions, variables and objects as it did before.
// RUN: %check --no-force %s
#include "test.h"
#include <cmath>

struct Small {
  double room[2], *data = room;
  explicit Small(double x) { room[0] = x / 4; }
  double twice() const { return data == room ? data[0] * 2 : -1; }
};

static const void *newest;
struct Listed {
  double value;
  explicit Listed(double x) : value(x * 2) { newest = this; }
};

static void objects(double x) {
#pragma STDC FENV_ACCESS ON
  Small small = Small(x);
  EXPECT(small.twice() == 2 && Small(x).twice() == 2);
  Listed listed = Listed(x);
  EXPECT(newest == &listed);
}

// None of these can have a strict copy.
double running(double x) {
  thread_local double sum = 0;
  return sum += x;
}
double first(double x) {
  static const double kept = x * 2;
  return kept;
}
template <class F> double once(F compute) {
  static double kept = compute();
  return kept;
}
double cached(double x) {
  return once([=] { return -x * -2; }) * 3;
}

float third(float x) { return x / 3; }
double third(double x) { return x / 3; }
#define GAP(f, x) (f(float(x)) - f(x))

static void functions(double x) {
#pragma STDC FENV_ACCESS ON
  double sum = running(x), kept = first(x), product = cached(x), gap = GAP(third, x);
  EXPECT(sum == 5 && kept == 2 && product == 6 && gap != 0);
}

// An operand of a template's operator stays the variable that it was.
struct Sink {
  double total;
  void operator+=(double &x) { total += x, x = 0; }
  void operator+=(const double &) {}
};
struct Lazy {
  const double *factor;
};
static Lazy operator*(Sink, const double &factor) { return Lazy{&factor}; }

template <class T> bool operands(T *sink, double x) {
#pragma STDC FENV_ACCESS ON
  *sink += x;
  Lazy lazy = *sink * x;
  return sink->total == 3 && x == 0 && lazy.factor == &x;
}

namespace units {
struct Angle {
  operator double() const { return 0.5; }
};
double floor(Angle) { return 100; }
} // namespace units

template <class T> double whole(T x) {
#pragma STDC FENV_ACCESS ON
  using std::floor;
  return floor(x);
}

int main() {
  EXPECT(whole(2.5) == 2 && whole(units::Angle()) == 100);
  Sink sink = {1};
  EXPECT(operands(&sink, 2));
  EXPECT(running(1) == 1 && first(1) == 2 && cached(1) == 6);
  functions(opaque(4.0));
  EXPECT(Small(2).twice() == 1 && Listed(1).value == 2);
  objects(opaque(4.0));
}
