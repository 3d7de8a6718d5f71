// An output operand changes a capture, and an immediate operand must stay a constant.
// REQUIRES: x86-64
// RUN: %check %s
#include "test.h"

static void assemble(double x) {
  FREED();
  enum { STEP = 5 };
  int count = 1, in_memory = 0;
  {
#pragma STDC FENV_ACCESS ON
    __asm__("addl %1, %0" : "+r"(count) : "i"(STEP));
    __asm__("movl $7, %0" : "=m"(in_memory));
    fesetround(FE_UPWARD);
    __asm__ volatile("sqrtsd %0, %0" : "+x"(x));
    fesetround(FE_TONEAREST);
  }
  printf("%d %d %a\n", count, in_memory, x);
}

int main(void) {
  assemble(opaque(3));
}
// OUT: 6 7 0x1.bb67ae8584cabp+0
