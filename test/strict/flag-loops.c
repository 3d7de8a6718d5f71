// Loops that Clang leaves scalar under the flags are vectorised, with the same bits.
// REQUIRES: x86-64
// DEFINE: %{ir} = fenv-outline --launch %clang -O2 -S -emit-llvm %s -o -
// RUN: %{ir} -frounding-math | FileCheck %s
// RUN: %{ir} -ffp-model=strict | FileCheck %s
// RUN: %{ir} -ffp-exception-behavior=maytrap | FileCheck %s
// RUN: fenv-outline --launch %clang -O2 -frounding-math %s -lm -o %t && %t
// RUN: fenv-outline --launch %clangxx -O2 -S -emit-llvm -xc++ %s -o - -frounding-math \
// RUN:   -Wold-style-cast -Werror | FileCheck %s
// CHECK: constrained.fdiv.v{{[0-9]+}}f64
//
// What would be an error with a pragma leaves the file as it is.
// RUN: fenv-outline --compiler %clang --check %s -- -frounding-math -DFENV_FENCE=1 2>&1 | count 0
#include <fenv.h>

void thirds(double *out, const double *x, int n) {
  for (int i = 0; i < n; i++)
    out[i] = x[i] / 3;
}

int main(void) {
  double x[99], out[99];
  for (int i = 0; i < 99; i++)
    x[i] = 1;
  fesetround(FE_UPWARD);
  thirds(out, x, 99);
  fesetround(FE_TONEAREST);
  for (int i = 0; i < 99; i++)
    if (out[i] != 0x1.5555555555556p-2)
      return 1;
}
