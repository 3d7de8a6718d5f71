// The region tests a flag that it did not clear, and that the host's own product raises.
// RUN: %check --warns %s
// SAYS: flags-of-host.c:{{.*}} warning: {{.*}} [flags-not-cleared]
#include "test.h"

__attribute__((noinline)) static void square(double a) {
  double product = a * a;
  int overflowed;
  {
#pragma STDC FENV_ACCESS ON
    feclearexcept(FE_UNDERFLOW);
    overflowed = fetestexcept(FE_OVERFLOW);
  }
  if (overflowed)
    puts("overflow");
  else
    printf("%a\n", product);
}

int main(void) {
  square(opaque(1e200));
}
// OUT: overflow
