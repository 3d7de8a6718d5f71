// Jumps come back from the lambda as a code, and values in a variable of the host.
// RUN: %check %s
#include "test.h"
#include <utility>

#define CHECK(ok) if (!(ok)) return -1

static double jumps(double divisor) {
  double sum = 0;
  FREED();
  for (int i = 0;; i++) {
    switch (i) {
    case 0: {
#pragma STDC FENV_ACCESS ON
      CHECK(divisor != 0);
      sum = 1 / divisor;
      [[fallthrough]];
    }
    case 1: {
#pragma STDC FENV_ACCESS ON
      if (i == 0)
        continue;
      if (divisor == 2)
        goto out;
      if (divisor == 4)
        return sum++, sum * 2;
      break;
    }
    }
    return sum + 100;
  }
out:
  return sum + 10;
}

struct Pair {
  Pair(double first, double second) : low(first), high(second) {}
  double low, high;
};

static Pair braces(double x) {
  {
#pragma STDC FENV_ACCESS ON
    const double third = x / 4;
    if (third > 0)
      return {third, third * 2};
  }
  FREED();
  return {0, 0};
}

static std::pair<double, double> halves(double x) {
  for (int i = 0; i < 2; i++) {
    FREED();
    {
#pragma STDC FENV_ACCESS ON
      if (x > 0)
        return {x / 2, x};
    }
  }
  return {};
}

static const double &pick(const double *values) {
  for (int i = 0; i < 2; i++) {
#pragma STDC FENV_ACCESS ON
    const double &value = values[i];
    if (value / 2 > 1)
      return value;
  }
  FREED();
  return values[2];
}

static int calls;
static void note() { calls++; }
template <typename T> void relay(T x) {
  if (x > 0) {
#pragma STDC FENV_ACCESS ON
    if (x / 2 > 1)
      return note();
  }
  FREED();
  calls += 10;
}

static int handled(double x) {
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    try {
      if (double half = x / 2; half > 1)
        throw half;
      else
        return 1;
    } catch (double) {
      return 2;
    }
  }
}

static auto deduced(double x) {
  auto inner = [](double y) {
    FREED();
    {
#pragma STDC FENV_ACCESS ON
      if (y > 1)
        return y / 2;
    }
    return y;
  };
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    const double result = inner(x) / 2;
    return [result] { return result; };
  }
}

int main() {
  EXPECT(jumps(0) == -1 && jumps(2) == 10.5 && jumps(4) == 2.5 && jumps(8) == 100.125);
  EXPECT(braces(2).high == 1 && braces(-2).high == 0);
  EXPECT(halves(3).first == 1.5 && halves(-3).first == 0);
  const double values[] = {1, 4, 1, 1, 1};
  EXPECT(&pick(values) == values + 1 && &pick(values + 2) == values + 4);
  relay(4.0);
  relay(1.0F);
  EXPECT(calls == 11);
  EXPECT(handled(1) == 1 && handled(4) == 2);
  EXPECT(deduced(8)() == 2 && deduced(1)() == 0.5);
}
