// Under the pragma, the dynamic initializer of a global and a default argument are strict too.
// RUN: %check %s
#include "test.h"

static const int has_failed = fesetround(FE_UPWARD);
static double one() { return 1; }
static double same(double x) { return x; }

#pragma STDC FENV_ACCESS ON
static const double third = one() / 3;
static constexpr double nearest = 1.0 / 4;
static double lengths[2 + 1];
double scaled(double x = same(1) / 3);
#pragma STDC FENV_ACCESS OFF
double scaled(double x) { return x; }

int main() {
#pragma STDC FENV_ACCESS ON
  static_assert(nearest == 0.25 && sizeof lengths == 24);
  EXPECT(!has_failed && third == 0x1.5555555555556p-2 && scaled() == third);
}
