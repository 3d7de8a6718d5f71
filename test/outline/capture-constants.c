// Compilers go on knowing the value of a constant, so its conversions draw no warning.
// RUN: %check %s -- -Wconversion -Wsign-compare
#include "test.h"

enum { STEP = 2 };

// TEXT: sum_fenv_1(const double *v, double s)
// TEXT: const int n = 2 * STEP;
static double sum(const double *v) {
  const int n = 2 * STEP;
  static const int scale = 3;
  const char *const heading = "sum\n";
  double s = 0;
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    unsigned char narrow = scale;
    printf(heading);
    for (unsigned i = 0; i < n; i++)
      s += v[i] * narrow;
  }
  return s;
}

// Here the initializer would mean something else in the new function.
static double hidden(double x) {
  const int n = STEP;
  {
    int STEP = 5;
    FREED();
    {
#pragma STDC FENV_ACCESS ON
      x = x / n + STEP;
    }
  }
  return x;
}

int main(void) {
  const double v[] = {1, 2, 3, 4};
  EXPECT(sum(v) == 30 && hidden(opaque(1)) == 5.5);
}
// OUT: sum
