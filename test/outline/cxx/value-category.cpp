// A lambda changes neither the constructor nor the overload that a variable meets.
// RUN: %check %s -- -std=c++17
#include "test.h"
#include <memory>

struct Failure {
  std::unique_ptr<double> value;
};

static void thrown(double x) {
  Failure failure{std::make_unique<double>(0)};
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    *failure.value = x / 2;
    throw failure;
  }
}

struct Chosen {
  Chosen(double &) : is_const(false) {}
  Chosen(const double &) : is_const(true) {}
  bool is_const;
};

template <class Result> static Result converted(double x, double *half) {
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    *half = x / 2;
    return x;
  }
}

int main() {
  double half = 0;
  try {
    thrown(opaque(1));
  } catch (const Failure &failure) {
    half = *failure.value;
  }
  EXPECT(half == 0.5 && !converted<Chosen>(opaque(3), &half).is_const && half == 1.5);
}
