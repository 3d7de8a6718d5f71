// The elements of a list in braces are converted in the direction. What else the list runs sees the
// dynamic mode.
// RUN: %check --no-force %s -- -Wno-missing-braces -Wno-missing-field-initializers
#include "round.h"
#include <array>
#include <vector>

// To nearest, 0.7 becomes 0x1.666666p-1f.
static const float ABOVE = 0x1.666668p-1f;

struct Base {
  float first;
};
struct Mixed : Base {
  double wide;
  int : 3;
  char name[4];
  float narrow;
};
struct Mode {
  int seen = fegetround();
};
struct Made {
  int seen;
  Made(double, double) : seen(fegetround()) {}
};
struct Lazy {
  operator int() const { return fegetround(); }
};

static void converted() {
#pragma STDC FENV_ROUND FE_UPWARD
  float plain[] = {1, 0.7}, alone{0.7};
  static const float flat[2][2] = {1, 2, 0.7, 3};
  constexpr std::array<float, 2> fixed{1, 0.7};
  std::vector<float> grown{0.7};
  Mixed mixed{0.7, 0x1.00000001p0, "ab", 0.7};
  EXPECT(plain[1] == ABOVE && alone == ABOVE && flat[1][0] == ABOVE && fixed[1] == ABOVE);
  EXPECT(grown[0] == ABOVE && mixed.first == ABOVE && mixed.narrow == ABOVE && mixed.wide > 1);
}

static double called(double x, int *seen) {
#pragma STDC FENV_ROUND FE_UPWARD
  x /= 3;
  seen[0] = Mode{}.seen;
  x *= 1;
  Mode two[2] = {{0}};
  x *= 1;
  Made made[] = {{x, 0.1}};
  x *= 1;
  int lazy[] = {Lazy{}};
  seen[1] = two[1].seen, seen[2] = made[0].seen, seen[3] = lazy[0];
  return x;
}

int main() {
  converted();
  int seen[4];
  EXPECT(called(opaque(1), seen) == UP);
  for (int mode : seen)
    EXPECT(mode == FE_TONEAREST);
}
