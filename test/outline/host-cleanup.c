// Cleanups run once each and in order: the region's after its return value, then the host's.
// RUN: %check %s
#include "test.h"

static void say(double *value) {
  printf("%a\n", *value);
  *value = 0;
}

static double tidy(double x) {
  FREED();
  __attribute__((cleanup(say))) double outer = 1;
  for (int i = 0; i < 2; i++) {
    __attribute__((cleanup(say))) double each = 2;
    {
#pragma STDC FENV_ACCESS ON
      __attribute__((cleanup(say))) double inner = x / 3;
      outer /= 3;
      each /= 3;
      if (i == 0)
        continue;
      return inner + outer;
    }
  }
  return 0;
}

int main(void) {
  printf("%a\n", tidy(opaque(5)));
}
// OUT: 0x1.aaaaaaaaaaaabp+0
// OUT-NEXT: 0x1.5555555555555p-1
// OUT-NEXT: 0x1.aaaaaaaaaaaabp+0
// OUT-NEXT: 0x1.5555555555555p-1
// OUT-NEXT: 0x1.c71c71c71c71cp-4
// OUT-NEXT: 0x1.c71c71c71c71dp+0
