// A callee leaves by longjmp, so volatile and static locals must already hold what was written.
// RUN: %check %s
#include "test.h"
#include <setjmp.h>

static jmp_buf escape;
static void give_up(void) {
  longjmp(escape, 1);
}

static void attempt(double x) {
  FREED();
  volatile double progress = 0;
  static int attempts;
  if (setjmp(escape)) {
    printf("%a %d\n", progress, attempts);
    return;
  }
  {
#pragma STDC FENV_ACCESS ON
    progress = x / 3;
    attempts++;
    give_up();
    progress = 0;
  }
}

int main(void) {
  attempt(opaque(1));
}
// OUT: 0x1.5555555555555p-2 1
