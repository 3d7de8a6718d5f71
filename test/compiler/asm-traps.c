// Traps that inline assembly enables keep a host strict; a mere change of the mode does not.
// REQUIRES: x86-64
// RUN: check() { fenv-outline --force --compiler %clang %s -o %t.c -- "$@" 2>&1 | grep -c traps-enabled; :; }
// RUN: check -DX87=_FPU_MASK_ZM | grep -x 1
// RUN: %clang -O2 -DX87=_FPU_MASK_ZM %t.c -o %t && %t
// RUN: check -DX87=_FPU_RC_ZERO | grep -x 0
// RUN: check -DSSE=0x200 | grep -x 1
// RUN: %clang -O2 -DSSE=0x200 %t.c -o %t && %t
// RUN: check -DSSE=0x603f | grep -x 0
// RUN: check --target=aarch64 -DARM=0x200 | grep -x 1
// RUN: check --target=aarch64 -DARM=0x400000 | grep -x 0

__attribute__((noinline)) static double share(double oil, double water, int wants_oil) {
  double of_oil = 0.25, of_water = 0.75, total = oil + water;
  if (total > 1) {
    of_oil = oil / total;
    of_water = water / total;
  }
  {
#pragma STDC FENV_ACCESS ON
    of_oil *= 3;
  }
  return wants_oil ? of_oil : of_water;
}

#if defined X87
#include <fpu_control.h>
static void start(void) {
  fpu_control_t word;
  _FPU_GETCW(word);
  word &= ~X87;
  _FPU_SETCW(word);
}
#elif defined SSE
static void load(unsigned word) { __asm__ volatile("ldmxcsr %0" : : "m"(word)); }
static void start(void) { load(__builtin_ia32_stmxcsr() & ~SSE); }
#else
static void start(void) {
  __asm__ volatile("msr fpcr, %0" : : "r"(__builtin_arm_rsr64("fpcr") | ARM));
}
#endif

int main(int count, char **words) {
  start();
  return share(count - 1, count - 1, !words) != 0.75;
}
