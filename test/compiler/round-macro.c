// glibc on RISC-V puts FE_UPWARD in parentheses, which Clang cannot take in the pragma.
// REQUIRES: riscv64-cross
// RUN: fenv-outline --launch riscv64-linux-gnu-gcc -O2 -static %s -lm -o %t && qemu-riscv64 %t
#include <fenv.h>

static double up(double a, double b) {
#pragma STDC FENV_ROUND FE_UPWARD
  return a / b;
}

int main(int count, char **words) { return !words || up(count, 3) != 0x1.5555555555556p-2; }
