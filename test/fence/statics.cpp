// A fence in a constexpr constructor does not put off a static object's initialization.
// RUN: %check %s
#include "test.h"
#include <complex>
#pragma STDC FENV_ACCESS ON

static double sum();
static const double early = sum();

struct Half {
  double value;
  constexpr Half(double x) : value(x / 2) {}
};
struct Step {
  double size = 1.0 / 32;
};
struct Checked {
  double value;
  constexpr Checked(double x) : value(x > 0 ? x / 2 : opaque(x)) {}
};

Half one(1);
Half both[] = {2, 4};
Step step;
std::complex<double> z(1.0 / 4, 2);
Checked late(-1);
// TEXT: FENV_CONSTINIT Half one(1);
// TEXT: {{^}}Checked late(-1);

static double sum() { return one.value + both[1].value + step.size + z.real(); }

int main() { EXPECT(early == 2.78125 && late.value == -1); }
