// With a trap on, the same operation traps, after the same stores.
// REQUIRES: x86-64
// RUN: %check --no-force %s -- -D_GNU_SOURCE
// RUN: %if avx2 %{ %check --no-force %s -- -D_GNU_SOURCE -march=x86-64-v3 %}
#include "test.h"
#include <setjmp.h>
#include <signal.h>
#include <ucontext.h>
#pragma STDC FENV_ACCESS ON

static double low, high;
static sigjmp_buf back;
static volatile int mode_at_trap;

// SAYS: results are corrected by their errors
static void bounds(double a, double b) {
  int saved = fegetround();
  fesetround(FE_DOWNWARD);
  low = a + b;
  fesetround(FE_UPWARD);
  high = a / b;
  fesetround(saved);
}

// SAYS: moved out of the loop
static void quotients(double a, double b) {
  for (int i = 0; i < 9; i++) {
    fesetround(FE_UPWARD);
    high += a;
    fesetround(FE_DOWNWARD);
    low = low * 0 + a / (b - high);
  }
}

static void stop(int signal, siginfo_t *info, void *context) {
  (void)signal, (void)info;
  mode_at_trap = ((ucontext_t *)context)->uc_mcontext.fpregs->mxcsr >> 3 & 0xc00;
  siglongjmp(back, 1);
}

static int traps(void (*volatile work)(double, double), double a, double b, int flag) {
  low = high = 0;
  if (sigsetjmp(back, 1))
    return 1;
  feclearexcept(FE_ALL_EXCEPT);
  feenableexcept(flag);
  work(a, b);
  fedisableexcept(flag);
  return 0;
}

int main(void) {
  sigaction(SIGFPE, &(struct sigaction){.sa_sigaction = stop, .sa_flags = SA_SIGINFO}, NULL);
  EXPECT(!traps(bounds, 1, 4, FE_INEXACT) && low == 5 && high == 0.25);
  EXPECT(traps(bounds, 1, 3, FE_INEXACT) && low == 4 && high == 0 && mode_at_trap == FE_UPWARD);
  EXPECT(traps(quotients, 1, 3, FE_DIVBYZERO) && low == 1 && high == 3);
  EXPECT(mode_at_trap == FE_DOWNWARD);
}
