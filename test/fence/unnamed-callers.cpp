// Helpers are strict also where no call in the source names the strict code that calls them.
// RUN: %check %s -- -std=c++17
#include "test.h"
#include <functional>

#define HELPER(n) static double down##n(double a) { return -(-a * a); }
HELPER(1) HELPER(2) HELPER(3) HELPER(4) HELPER(5) HELPER(6) HELPER(7) HELPER(8) HELPER(9)
HELPER(10) HELPER(11) HELPER(12) HELPER(13) HELPER(14)

using Function = double (*)(double);

Function at_file_scope = [](double a) {
#pragma STDC FENV_ACCESS ON
  return down1(a);
};

struct Members {
  Function by_default = [](double a) {
#pragma STDC FENV_ACCESS ON
    return down2(a);
  };
  Function in_list;
  Members() : in_list([](double a) {
#pragma STDC FENV_ACCESS ON
    return down3(a);
  }) {}
  static inline Function shared = [](double a) {
#pragma STDC FENV_ACCESS ON
    return down4(a);
  };
};

Function table[] = {[](double a) {
  {
#pragma STDC FENV_ACCESS ON
    return down5(a);
  }
}};

Function as_argument(Function f = [](double a) {
#pragma STDC FENV_ACCESS ON
  return down6(a);
}) {
  return f;
}

Function generic = [](auto a) {
#pragma STDC FENV_ACCESS ON
  return down7(a);
};

Function local_generic() {
  return [](auto a) {
#pragma STDC FENV_ACCESS ON
    return down8(a);
  };
}

std::function<double(double)> wrapped = [](auto a) {
#pragma STDC FENV_ACCESS ON
  return down9(a);
};

template <class T> T (*of_type)(T) = [](T a) {
#pragma STDC FENV_ACCESS ON
  return down10(a);
};

template <class T> constexpr auto third = [](T a) {
#pragma STDC FENV_ACCESS ON
  fesetround(FE_DOWNWARD);
  T low = a / 3;
  fesetround(FE_UPWARD);
  T high = a / 3;
  return low < high ? down14(opaque(0.1)) : 0;
};

template <class T> Function in_template() {
  return [](T a) {
#pragma STDC FENV_ACCESS ON
    return down11(a);
  };
}

struct Base {
  virtual ~Base() = default;
  virtual double apply(double) = 0;
};

template <class T> struct Derived : Base {
  double apply(T a) override {
#pragma STDC FENV_ACCESS ON
    return down12(a);
  }
};

Base *local_class() {
  static struct : Base {
    double apply(double a) override {
#pragma STDC FENV_ACCESS ON
      return down13(a);
    }
  } object;
  return &object;
}

int main() {
  const double below = 0x1.47ae147ae147bp-7;
  Members members;
  Derived<double> derived;
  Function volatile functions[] = {at_file_scope, members.by_default, members.in_list,
                                   Members::shared, table[0], as_argument(), generic,
                                   local_generic(), of_type<double>, in_template<double>()};
  Base *volatile objects[] = {&derived, local_class()};
  fesetround(FE_UPWARD);
  for (auto &function : functions)
    EXPECT(function(opaque(0.1)) == below);
  for (auto &object : objects)
    EXPECT(object->apply(opaque(0.1)) == below);
  EXPECT(wrapped(opaque(0.1)) == below);
  EXPECT(third<double>(1) == below);
  fesetround(FE_TONEAREST);
}
