// A host that may run with traps on stays strict: once freed, it could divide ahead of its test.
// RUN: %check --warns %s -- -DENABLE='feenableexcept(FE_DIVBYZERO)'
// RUN: %check --warns %s -- -DENABLE='enable()'
// SAYS: traps.c:{{.*}} warning: {{.*}}'main' enables traps{{.*}}'shares'{{.*}} [traps-enabled]
#define _GNU_SOURCE
#include "test.h"

__attribute__((unused)) static void enable(void) {
  feenableexcept(FE_DIVBYZERO);
}

__attribute__((noinline)) double shares(double *share, const double *size, int n, double total) {
  double first;
  for (int i = 0; i < n; i++)
    share[i] = size[i] != 0 ? total / size[i] : 0;
  {
#pragma STDC FENV_ACCESS ON
    fenv_t held;
    feholdexcept(&held);
    first = total / size[0];
    fesetenv(&held);
  }
  return first;
}

static void report(void) {
  double size[32], share[32];
  for (int i = 0; i < 32; i++)
    size[i] = opaque(i % 3);
  double first = shares(share, size, (int)opaque(32), opaque(6));
  printf("%g %g %g\n", first, share[0], share[2]);
}

int main(void) {
  ENABLE;
  report();
}
// OUT: inf 0 3
