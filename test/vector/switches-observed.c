// Moving changes of mode out of a loop keeps flush-to-zero, the x87's mode, and the place of a trap.
// REQUIRES: x86-64
// RUN: %check %s -- -I%S/Inputs -D_GNU_SOURCE
#include "compare.h"
#include <signal.h>
#include <unistd.h>
#include <xmmintrin.h>
#pragma STDC FENV_ACCESS ON

enum { FLUSH_BITS = 0x8040, OPERANDS_BIT = 0x40, COUNT = 100, ZERO_AT = 70 };

TWINS(tiny, int, for (i = 0; i < n; i++) {
  double low;
  fesetround(FE_DOWNWARD);
  low = a[i] * -1e-309;
  fesetround(FE_UPWARD);
  out[i] = low + a[i] * 3e-309;
})

// The instruction for a minimum would take a subnormal product for zero.
TWINS(least, int, for (i = 0; i < n; i++) {
  fesetround(FE_DOWNWARD);
  const double u = a[i] * 3e-308 * 1e-3, v = a[i] * 4e-308 * 1e-3;
  out[i] = u < v ? u : v;
})

static double divisors[COUNT], low[COUNT], high[COUNT];

static void reciprocals(void) {
  for (int i = 0; i < COUNT; i++) {
    fesetround(FE_UPWARD);
    high[i] = 1 / divisors[i];
    fesetround(FE_DOWNWARD);
    low[i] = 1 / divisors[i];
  }
}
// SAYS-COUNT-3: its calls into the environment moved out

static void stop(int signal) {
  (void)signal;
  _exit(low[ZERO_AT - 1] > 0 && low[ZERO_AT] == 0 && high[ZERO_AT + 1] == 0 ? 0 : 1);
}

int main(void) {
  const unsigned control = _mm_getcsr();
  volatile long double one = 1;
  _mm_setcsr(control | FLUSH_BITS);
  EXPECT(AGREE(tiny));
  EXPECT((_mm_getcsr() & FLUSH_BITS) == FLUSH_BITS);
  _mm_setcsr(control | OPERANDS_BIT);
  EXPECT(AGREE(least));
  _mm_setcsr(control);
  EXPECT(AGREE(least));

  for (int i = 0; i < COUNT; i++)
    divisors[i] = 3;
  reciprocals();
  EXPECT(low[0] < high[0] && one / 3 == 0xa.aaaaaaaaaaaaaaap-5L);

  memset(low, 0, sizeof low);
  memset(high, 0, sizeof high);
  divisors[ZERO_AT] = 0;
  signal(SIGFPE, stop);
  feclearexcept(FE_ALL_EXCEPT);
  feenableexcept(FE_DIVBYZERO);
  reciprocals();
  EXPECT(!"trapped");
}
