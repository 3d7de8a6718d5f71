// Only the block in which a flag was up is done again as written.
// REQUIRES: x86-64
// RUN: %check %s -- -Wl,--wrap=fetestexcept -Wno-unused-command-line-argument
#include "test.h"
#ifdef __OPTIMIZE__
enum { OPTIMISES = 1 };
#else
enum { OPTIMISES = 0 };
#endif
#pragma STDC FENV_ACCESS ON

enum { COUNT = 4000 };
static double x[COUNT], squares[COUNT];
static volatile int tests;
int __real_fetestexcept(int flags);
int __wrap_fetestexcept(int flags) { return tests++, __real_fetestexcept(flags); }

static int count_overflows(int n) {
  int count = 0;
  for (int i = 0; i < n; i++) {
    feclearexcept(FE_OVERFLOW);
    squares[i] = x[i] * x[i];
    if (fetestexcept(FE_OVERFLOW))
      squares[i] = -1, count++;
  }
  return count;
}

int main(void) {
  for (int i = 0; i < COUNT; i++)
    x[i] = i == 3 || i == 64 || i == 2000 ? 1e200 : 3;
  EXPECT(count_overflows(COUNT) == 3 && !fetestexcept(FE_OVERFLOW));
  for (int i = 0; i < COUNT; i++)
    EXPECT(squares[i] == (x[i] == 3 ? 9 : -1));
  EXPECT(!OPTIMISES || tests < COUNT / 8);
}
