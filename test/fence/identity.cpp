// Strict code reaches the same functions, variables and objects as it did before.
// RUN: %check --no-force %s
#include "test.h"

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

// A copy of this would not compile, which must not cost `tenth` its pragma.
class Secret {
  double value = 3;
  friend double half(const Secret &);
};
double half(const Secret &secret) { return secret.value / 2; }
double tenth() { return 1.0 / 10; }

static void functions(double x) {
#pragma STDC FENV_ACCESS ON
  double sum = running(x), kept = first(x), product = cached(x), gap = GAP(third, x);
  EXPECT(sum == 5 && kept == 2 && product == 6 && gap != 0);
  fesetround(FE_DOWNWARD);
  double low = tenth(), halved = half(Secret());
  fesetround(FE_TONEAREST);
  EXPECT(low < 0.1 && halved == 1.5);
}

int main() {
  EXPECT(running(1) == 1 && first(1) == 2 && cached(1) == 6);
  functions(opaque(4.0));
  EXPECT(Small(2).twice() == 1 && Listed(1).value == 2);
  objects(opaque(4.0));
}
