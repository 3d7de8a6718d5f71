// A guard may be given the mode to restore, by its constructor or in braces.
// RUN: %check %s
#include "test.h"

struct Restore {
  explicit Restore(int saved) : mode(saved) {}
  ~Restore() { fesetround(mode); }
  int mode;
};

static double constructed(double x) {
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    Restore restore(fegetround());
    fesetround(FE_UPWARD);
    if (x > 0) return x / 3; }
  return x;
}

static double in_braces(double x) {
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    int old = fegetround();
    struct Local {
      int mode;
      ~Local() { fesetround(mode); }
    } restore{old};
    fesetround(FE_UPWARD);
    if (x > 0)
      return x / 3;
  }
  return x;
}

static const double &chosen(const double &x, const double &y) {
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    if (x > 0) return x; }
  return y;
}

int main() {
  const double one = opaque(1);
  EXPECT(constructed(one) > 1.0 / 3 && in_braces(one) > 1.0 / 3 && chosen(one, 2) == 1);
  EXPECT(fegetround() == FE_TONEAREST);
}
