// A block in a loop may sometimes return an optional, or an object whose moves nothing can see.
// RUN: %check %s
// RUN: %check %s -- -std=c++17 -Wshadow -Wconversion -pedantic
#include "test.h"
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

static std::optional<double> first_over(const std::vector<double> &values, double limit) {
  FREED();
  for (double value : values) {
    value *= 2;
    {
#pragma STDC FENV_ACCESS ON
      const double third = value / 3;
      if (third < 0)
        return std::nullopt;
      if (third > limit)
        return third;
    }
  }
  return {};
}

template <class T> static std::optional<T> dependent(T x) {
  FREED();
  for (int i = 0; i < 3; i++) {
    x *= 2;
    {
#pragma STDC FENV_ACCESS ON
      if (x > 3)
        return x / 3;
    }
  }
  return std::nullopt;
}

struct Report {
  std::string text;
  double value;
};

static std::optional<Report> report(double x) {
  FREED();
  for (int i = 0; i < 3; i++) {
    x *= 2;
    {
#pragma STDC FENV_ACCESS ON
      const std::string prefix = "a text that is too long to be kept in the object: ";
      if (x / 2 > 1)
        return Report{prefix + "over", x / 8};
    }
  }
  return std::nullopt;
}

static int copies;
struct Counted {
  Counted() {}
  Counted(const Counted &) { copies++; }
};

static std::vector<Counted> elements(double x) {
  FREED();
  std::vector<Counted> outer(1);
  for (int i = 0; i < 3; i++) {
    x *= 2;
    {
#pragma STDC FENV_ACCESS ON
      std::vector<Counted> inner(2);
      if (x / 2 > 2)
        return inner;
      if (x < 0)
        return outer;
    }
  }
  return {};
}

static std::unique_ptr<double> owned(double x) {
  FREED();
  for (int i = 0; i < 3; i++) {
    x *= 2;
    {
#pragma STDC FENV_ACCESS ON
      auto half = std::make_unique<double>(x / 2);
      if (*half > 1)
        return half;
    }
  }
  return nullptr;
}

static std::tuple<double, std::string> several(double x) {
  FREED();
  for (int i = 0; i < 3; i++) {
    x *= 2;
    {
#pragma STDC FENV_ACCESS ON
      if (x > 1)
        return {x / 4, "half"};
    }
  }
  return {};
}

int main() {
  EXPECT(std::get<0>(several(1)) == 0.5 && std::get<1>(several(0)).empty());
  EXPECT(first_over({1, 6, 9}, 3) == 4.0 && !first_over({-1, 6}, 3) && !first_over({1}, 3));
  EXPECT(dependent(3.0) == 2.0 && dependent(3.0f) == 2.0f && !dependent(0.0));
  EXPECT(report(1)->value == 0.5 && report(1)->text.size() == 54 && !report(0));
  EXPECT(elements(1).size() == 2 && elements(-1).size() == 1 && elements(0).empty() && !copies);
  EXPECT(*owned(1) == 2 && !owned(0));
}
