// constexpr stays constant, auto is resolved, and a label may stand last in the region.
// RUN: %check --only=clang %s -- -std=c23 -pedantic-errors
#include "test.h"

[[nodiscard]] static double modern(double x, int) {
  FREED();
  constexpr int size = 2;
  constexpr double divisor = 3;
  auto total = 0.0f;
  typeof_unqual(divisor) *nothing = nullptr;
  enum Small : unsigned char { ONE = 1 } small = ONE;
  unsigned _BitInt(5) tiny = 30;
  bool done = false;
  {
#pragma STDC FENV_ACCESS ON
    static_assert(size == 2);
    static double kept = divisor;
    double pair[size] = {};
    total += x / kept + pair[1] + sizeof small;
    tiny += 3uwb;
    done = !nothing;
    if (done)
      goto end;
    total = 0;
  end:
  }
  return total + tiny + done;
}

int main() {
  printf("%a\n", modern(opaque(1), 0));
}
// OUT: 0x1.aaaaacp+1
