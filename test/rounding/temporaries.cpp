// A temporary lasts as long as its full expression, and a reference binds what it did.
// RUN: %check %s -- -Wshadow
#include "round.h"
#include <cmath>
#include <complex>
#include <string>

static int alive;
struct Witness {
  double value;
  explicit Witness(double x) : value(x) { alive++; }
  ~Witness() { IS_NEAREST(), alive--; }
};
struct Number {
  operator double() const { return IS_NEAREST(), opaque(1); }
};
static double read(const Witness &w) { return IS_NEAREST(), w.value; }
static double count(double x) { return EXPECT(alive == 1), x; }
static const double *address(const double &x) { return IS_NEAREST(), &x; }
static double &place(double &x) { return IS_NEAREST(), x; }
static const double &larger(const double &a, const double &b) { return IS_NEAREST(), a > b ? a : b; }

static double returned(double one) {
#pragma STDC FENV_ROUND FE_UPWARD
  return read(Witness(one)) / 3;
}

int main() {
  double one = opaque(1), x = one, y = one;
  std::complex<double> three(opaque(3)), nearest = std::sqrt(three);
  {
#pragma STDC FENV_ROUND FE_UPWARD
    EXPECT(count(read(Witness(one)) / 3) == UP);
    EXPECT(address(x /= 3) == &x && x == UP);
    EXPECT(std::strtod(std::string("0.3").c_str(), nullptr) == 0x1.3333333333334p-2);
    Number number;
    EXPECT(number / 3 == UP && Number() / 3 == UP);
    EXPECT([third = count(read(Witness(one))) / 3] { return third; }() == UP);
    place(y) /= 3;
    EXPECT(y == UP && larger(one * 1, 0.5) / 3 == UP && std::sqrt(three) == nearest);
  }
  EXPECT(returned(one) == UP && alive == 0);
}
