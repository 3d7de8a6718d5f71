// Code that has no call in the text runs in the mode of its place too.
// RUN: %check %s
#include "test.h"

static volatile double one = 1, three = 3;

struct Defaulted {
  double value = one / three;
};

struct Ending {
  double *result;
  ~Ending() { *result = one / three; }
  void touch() const {}
};

static double from_initializer(double a) {
#pragma STDC FENV_ACCESS ON
  Defaulted x, y{};
  fesetround(FE_UPWARD);
  double product = a > 0 ? x.value * a : y.value * a;
  fesetround(FE_TONEAREST);
  return product;
}

static double from_destructor(double a) {
#pragma STDC FENV_ACCESS ON
  double third;
  Ending{&third}.touch();
  fesetround(FE_UPWARD);
  third *= a;
  fesetround(FE_TONEAREST);
  return third;
}

int main() {
  const double nearest = 0x1.5555555555555p-2;
  EXPECT(from_initializer(one) == nearest && from_initializer(-one) == -nearest);
  EXPECT(from_destructor(one) == nearest);
}
