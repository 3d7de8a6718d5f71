// --strict=used follows the mode into code that no call in the source names.
// RUN: fenv-outline --strict=used --explain %s -o %t.cpp 2>&1 | FileCheck %s --implicit-check-not="'ordinary'"
// RUN: %clangxx -O2 -pthread %t.cpp -o %t && %t
// RUN: fenv-outline --strict=used --launch %gxx -O2 -pthread %s -o %t && %t
// CHECK: made-strict
#include <fenv.h>
#include <float.h>
#include <functional>
#include <mutex>
#include <stdlib.h>

#define THIRD(name) static double name() { double one = 1; return one / 3; }
THIRD(in_initializer) THIRD(in_guard) THIRD(after_once) THIRD(at_exit)
double ordinary(double x) { return x / 3; }

static void is_upward(double third) {
  if (third != 0x1.5555555555556p-2)
    _Exit(1);
}

struct Upward {
  int saved = fegetround();
  Upward() { fesetround(FE_UPWARD); }
  ~Upward() { fesetround(saved); }
};
struct Solver { Upward guard; };
struct Part {
  double value;
  Part() { double one = 1; value = one / 3; }
  Part(double a, double b) { value = a / b; }
};
struct Heir : Part { using Part::Part; };
struct Whole { Part part; double value = in_initializer(); };
struct Element {
  double value;
  Element(int n) { double one = 1; value = one / n; }
  Element(const Element &) { double one = 1; value = one / 3; }
};
struct Copied { Element element; };
extern "C" {
double aliased() { double one = 1; return one / 3; }
double alias() __attribute__((alias("aliased")));
}
static int rounds() { return FLT_ROUNDS; }
struct Functor { double operator()() const { double one = 1; return one / 3; } };

void solve(const std::function<double()> &function) {
  Solver solver;
  Whole whole;
  for (double third : {in_guard(), whole.part.value, whole.value, Heir(1, 3).value, function()})
    is_upward(third);
  Copied listed[] = {{3}}, copy = listed[0];
  is_upward(listed[0].element.value), is_upward(copy.element.value), is_upward(alias());
  if (rounds() != 2)
    _Exit(1);
}

static void check_at_exit() { is_upward(at_exit()); }

int main() {
  solve(Functor());
  atexit(check_at_exit);
  static std::once_flag once;
  std::call_once(once, [] { fesetround(FE_UPWARD); });
  is_upward(after_once());
}
