// --strict=used follows the mode through templates, guards, lambdas, pointers and virtual calls.
// RUN: fenv-outline --strict=used --explain %s -o %t.cpp 2>&1 | FileCheck %s --implicit-check-not=made-strict
// RUN: %clangxx -O2 %t.cpp -o %t && %t
// RUN: fenv-outline --strict=used --launch %gxx -O2 %s -o %t && %t
#include <fenv.h>

template <class T> struct Rounding;
template <> struct Rounding<double> {
  static void begin() { fesetround(FE_UPWARD); }
  static void end() { fesetround(FE_TONEAREST); }
  // CHECK-DAG: 'third' is made strict{{.*}}[made-strict]
  static double third(double x) { return x / 3; }
};

// CHECK-DAG: 'in_template' is made strict{{.*}}[made-strict]
template <class T> T in_template() {
  Rounding<T>::begin();
  T result = Rounding<T>::third(1);
  Rounding<T>::end();
  return result;
}

struct Upward {
  int saved = fegetround();
  Upward() { fesetround(FE_UPWARD); }
  ~Upward() { fesetround(saved); }
};

struct Base {
  virtual double part(double x) const = 0;
  virtual double other(double x) const { return x / 7; }
};
struct Derived : Base {
  // CHECK-DAG: 'part' is made strict{{.*}}[made-strict]
  double part(double x) const override { return x / 3; }
};

// CHECK-DAG: 'pointed_to' is made strict{{.*}}[made-strict]
#define DEFINE(name) static double name(double x) { return x / 3; }
DEFINE(pointed_to)

// CHECK-DAG: 'all_round_up' is made strict{{.*}}[made-strict]
template <class F> static bool all_round_up(const Base &object, double (*pointer)(double), F f) {
  Upward guard;
  return object.part(1) + pointer(1) + f(1) > 1 && object.part(1) == f(1) && pointer(1) == f(1);
}

static double elsewhere(double x) { return x / 3; }

int main() {
  // CHECK-DAG: 'operator()' is made strict{{.*}}[made-strict]
  auto lambda = [](double x) { return x / 3; };
  return !(all_round_up(Derived(), pointed_to, lambda) && in_template<double>() > elsewhere(1));
}
