// With a trap enabled, the handler sees every element before the faulting one stored.
// RUN: %check %s -- -D_GNU_SOURCE
#include "test.h"
#include <signal.h>
#include <unistd.h>
#pragma STDC FENV_ACCESS ON

static double x[32];

static void stop(int signal) {
  (void)signal;
  _exit(x[20] == 0.5 && x[22] == 2 ? 0 : 1);
}

int main(void) {
  for (int i = 0; i < 32; i++)
    x[i] = i == 21 ? 0 : 2;
  signal(SIGFPE, stop);
  if (feenableexcept(FE_DIVBYZERO) < 0)
    return 0; /* The processor has no traps. */
  for (int i = 0; i < 32; i++)
    x[i] = 1 / x[i];
  // SAYS: :[[@LINE-2]]:3: remark: loop vectorised
  EXPECT(!"trapped");
}
