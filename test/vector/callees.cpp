// Only the library's own functions have vector forms, whatever a call looks like.
// RUN: %check %s
#include "test.h"
#include <cmath>

namespace rough {
double sqrt(double);
}
struct Meter {
  double fabs(double x) const { return x + 1; }
};
#pragma STDC FENV_ACCESS ON

static void apply(double *x, int n, bool floors) {
  double (*op)(double) = sqrt;
  if (floors)
    op = floor;
  for (int i = 0; i < n; i++)
    x[i] = op(x[i]);
  // SAYS: loop not vectorised: it calls a function through a pointer
  for (int i = 0; i < n; i++)
    x[i] = rough::sqrt(x[i]);
  // SAYS: loop not vectorised: it calls 'sqrt'
  Meter meter;
  for (int i = 0; i < n; i++)
    x[i] = meter.fabs(x[i]) * 3;
  // SAYS: loop vectorised
  for (int i = 0; i < n; i++)
    x[i] = std::sqrt(std::sqrt(x[i] * 3));
  // SAYS: loop vectorised
}

double rough::sqrt(double x) { return x / 2; }

int main() {
  double x[80];
  for (double &element : x)
    element = opaque(16.5);
  apply(x, 80, true);
  EXPECT(x[0] == 3 && x[79] == 3);
}
