// The region clears the flag that it tests, but not on every path.
// RUN: %check --warns %s
// SAYS: flags-cleared-on-one-path.c:{{.*}} warning: {{.*}} [flags-not-cleared]
#include "test.h"

__attribute__((noinline)) static void square(double a, int afresh) {
  double product = a * a;
  int overflowed;
  {
#pragma STDC FENV_ACCESS ON
    if (afresh)
      feclearexcept(FE_OVERFLOW);
    overflowed = fetestexcept(FE_OVERFLOW);
  }
  if (overflowed)
    puts("overflow");
  else
    printf("%a\n", product);
}

int main(void) {
  square(opaque(1e200), opaque(0));
}
// OUT: overflow
