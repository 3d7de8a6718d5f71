// The host is freed when every way out of the region restores the mode, by whatever means.
// RUN: %check %s
#include "test.h"

static void round_to(int mode) {
  fesetround(mode);
}
static void restore(const int *mode) {
  fesetround(*mode);
}

static double restored(double x) {
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    fenv_t saved;
    feholdexcept(&saved);
    fesetround(FE_UPWARD);
    x /= 3;
    feupdateenv(&saved);
  }
  {
#pragma STDC FENV_ACCESS ON
    fenv_t saved;
    fegetenv(&saved);
    fesetround(FE_UPWARD);
    x /= 3;
    if (x < 0) {
      fesetenv(&saved);
      return x;
    }
    fesetenv(&saved);
  }
  {
#pragma STDC FENV_ACCESS ON
    const int mode = fegetround();
    round_to(FE_UPWARD);
    x /= 3;
    round_to(mode);
  }
  {
#pragma STDC FENV_ACCESS ON
    __attribute__((cleanup(restore))) int mode = fegetround();
    fesetround(FE_UPWARD);
    x /= 3;
  }
  return x;
}

int main(void) {
  printf("%a %a\n", restored(opaque(1)), restored(opaque(-1)));
}
// OUT: 0x1.948b0fcd6e9e3p-7 -0x1.c71c71c71c71cp-4
