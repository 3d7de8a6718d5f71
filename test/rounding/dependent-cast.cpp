// A cast to a class runs its constructor and destructor in the dynamic mode, though the operand
// depends on a template's parameter.
// RUN: %check %s
// RUN: cp %s %t.cpp && fenv-outline -i %t.cpp -- -I%S && %gxx -O2 -I%S %t.cpp -o %t && %t
#include "round.h"

static int alive;
struct Witness {
  double value;
  explicit Witness(double x) : value(x) { IS_NEAREST(), alive++; }
  ~Witness() { IS_NEAREST(), alive--; }
  double get() const { return value; }
};
static double count(double x) { return EXPECT(alive == 1), x; }

template <int N, class T> void thirds(T one) {
#pragma STDC FENV_ROUND FE_UPWARD
  double third = count(Witness(N * 1.0).get() / 3);
  EXPECT(third == UP);
  third = count(Witness(one - 0.0).get() / 3);
  EXPECT(third == UP);
}

int main() { thirds<1>(opaque(1)); }
