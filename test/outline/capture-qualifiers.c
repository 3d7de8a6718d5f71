// Each qualifier stays at its own level of the type.
// RUN: %check %s -- -Werror=incompatible-pointer-types
#include "test.h"

static void qualified(const double *restrict in, double *const out, const char *const *names) {
  FREED();
  volatile double shaky = 1;
  const volatile int fixed = 3;
  double *volatile moving = out;
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    shaky = *in / fixed;
    *moving++ = shaky;
    in++;
    fesetround(FE_TONEAREST);
    EXPECT(_Generic(&fixed, const volatile int *: 1, default: 0));
    EXPECT(_Generic(&out, double *const *: 1, default: 0));
    puts(*names);
  }
  printf("%a %a %g %td\n", shaky, *out, *in, moving - out);
}

int main(void) {
  qualified((double[]){1, 2}, (double[1]){0}, (const char *[]){"name"});
}
// OUT: name
// OUT-NEXT: 0x1.5555555555556p-2 0x1.5555555555556p-2 2 1
