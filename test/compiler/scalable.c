// The intrinsics of Arm's SVE are ordinary operations to both compilers, so they get fences.
// REQUIRES: aarch64-cross
// RUN: for cc in 'aarch64-linux-gnu-gcc -mabi=lp64' '%clang --target=aarch64-linux-gnu'; do \
// RUN:   fenv-outline --launch $cc -O2 -march=armv8.2-a+sve -c %s -o %t.o 2>&1 | count 0 && \
// RUN:   aarch64-linux-gnu-gcc -static %t.o -lm -o %t && qemu-aarch64 %t || exit; done
#include <arm_sve.h>
#include <fenv.h>

int main(int one, char **words) {
#pragma STDC FENV_ACCESS ON
  svbool_t all = svptrue_b64();
  svfloat64_t ones = svdup_f64(one);
  fesetround(FE_DOWNWARD);
  svfloat64_t low = svdiv_x(all, ones, 3);
  fesetround(FE_UPWARD);
  svfloat64_t high = svdiv_x(all, ones, 3);
  return svlastb(all, low) != 0x1.5555555555555p-2 || svlastb(all, high) != 0x1.5555555555556p-2;
}
