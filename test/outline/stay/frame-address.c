// The region asks about the host's own frame.
// RUN: %check --warns %s
// SAYS: frame-address.c:{{.*}} warning: {{.*}} [frame-address]
#include "test.h"

__attribute__((noinline)) static double frame(double x) {
  void *inside, *outside = __builtin_return_address(0);
  {
#pragma STDC FENV_ACCESS ON
    inside = __builtin_return_address(0);
    x /= 4;
  }
  EXPECT(inside == outside);
  return x * 1.5;
}

int main(void) {
  printf("%g\n", frame(opaque(1)));
}
// OUT: 0.375
