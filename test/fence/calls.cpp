// Inline operators and library functions are ordinary code, and each compiler would merge or move
// their arithmetic across a change of mode.
// RUN: %check %s
#include "test.h"
#include <cmath>
#include <complex>
#include <utility>
#include <vector>

struct Plain {
  double value;
  Plain operator/(Plain other) const { return {value / other.value}; }
  Plain &operator/=(double divisor) { return value /= divisor, *this; }
  double third() const { return value / 3; }
};

static int copies;
struct Counted {
  double value;
  Counted(double start) : value(start) {}
  Counted(double top, double bottom) : value(top / bottom) {}
  Counted(const Counted &other) : value(other.value) { copies++; }
  Counted &operator=(const Counted &) = default;
  double get() const { return value; }
  friend Counted operator/(const Counted &a, const Counted &b) { return a.value / b.value; }
};

static void divide(double &out, const double &a, const double &b) { out = a / b; }
static double tenth() { return opaque(1) / 10; }

// Evaluates the expression in both directions, which must give two results.
#define DIFFERS(type, expression, member)                                                          \
  do {                                                                                             \
    fesetround(FE_DOWNWARD);                                                                       \
    const type low = expression;                                                                   \
    fesetround(FE_UPWARD);                                                                         \
    const type high = expression;                                                                  \
    fesetround(FE_TONEAREST);                                                                      \
    EXPECT(low member < high member);                                                              \
  } while (0)

static void operators(double one, double three) {
#pragma STDC FENV_ACCESS ON
  const Plain a{one}, b{three};
  const Counted c(one), d(three);
  const std::complex<double> z(one, one);
  DIFFERS(Plain, a / b, .value);
  DIFFERS(Plain, Plain{1} / Plain{3}, .value);
  DIFFERS(double, a.third(), );
  DIFFERS(Counted, c / d, .value);
  DIFFERS(Counted, Counted(one, three), .value);
  DIFFERS(double, (c / d).get(), );
  DIFFERS(std::complex<double>, z / three, .real());
  DIFFERS(double, tenth(), );
  EXPECT(copies == 0);
}

static void library(double three) {
#pragma STDC FENV_ACCESS ON
  const float narrow = float(three);
  DIFFERS(double, std::sqrt(three), );
  DIFFERS(float, std::sqrt(narrow), );
  DIFFERS(double, std::sqrt(3), );
  DIFFERS(double, std::rint(-three / 2), );
  fesetround(FE_DOWNWARD);
  EXPECT(std::rint(-three / 2) == -2 && std::rint(-narrow / 2) == -2);
  fesetround(FE_TONEAREST);
}

static void updates(double one, double three) {
#pragma STDC FENV_ACCESS ON
  Plain low{one}, high{one};
  Counted top(one), below(0), above(0);
  std::vector<double> both(2, one);
  double down, up;
  fesetround(FE_DOWNWARD);
  low /= three;
  below = std::move(top) / three;
  divide(down, one, 3);
  both[0] /= three;
  fesetround(FE_UPWARD);
  high /= three;
  above = std::move(top) / three;
  divide(up, one, 3);
  both[1] /= three;
  fesetround(FE_TONEAREST);
  EXPECT(low.value < high.value && below.value < above.value && down < up && both[0] < both[1]);
}

int main() {
  operators(opaque(1), opaque(3));
  library(opaque(3));
  updates(opaque(1), opaque(3));
}
