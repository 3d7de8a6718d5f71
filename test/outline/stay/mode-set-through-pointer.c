// The host changes the mode through a pointer to a function that the file shows.
// SAYS: warning: {{.*}} [host-uses-environment]
// RUN: %check --warns %s
#include "test.h"

static void round_up(void) {
  fesetround(FE_UPWARD);
}
static void run(void (*step)(void)) {
  step();
}

__attribute__((noinline)) static void gap(double a, double b) {
  double nearest = a / b, upper;
  run(round_up);
  {
#pragma STDC FENV_ACCESS ON
    upper = a / b;
  }
  if (upper > 0)
    printf("%a %a\n", nearest, upper);
}

int main(void) {
  gap(opaque(1), opaque(3));
}
// OUT: 0x1.5555555555555p-2 0x1.5555555555556p-2
