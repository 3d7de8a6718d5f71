// Clang 14 ignores the pragma on AArch64, so it gets fences, whether it is named or not.
// REQUIRES: clang-14, aarch64-cross
// DEFINE: %{cc} = clang-14 --target=aarch64-linux-gnu -O2 -w -c -o %t.o
// DEFINE: %{right} = aarch64-linux-gnu-gcc -static %t.o -lm -o %t && qemu-aarch64 %t | grep -x apart
// RUN: %{cc} %s && aarch64-linux-gnu-gcc -static %t.o -lm -o %t && qemu-aarch64 %t | grep -x merged
// RUN: fenv-outline --launch %{cc} %s && %{right}
// RUN: fenv-outline %s -o %t.c && %{cc} %t.c && %{right}
#include <fenv.h>
#include <stdio.h>

int main(int count, char **words) {
#pragma STDC FENV_ACCESS ON
  double one = count;
  fesetround(FE_DOWNWARD);
  double low = one / 3;
  fesetround(FE_UPWARD);
  double high = one / 3;
  fesetround(FE_TONEAREST);
  puts(low < high ? "apart" : "merged");
}
