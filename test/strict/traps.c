// A division that a test guards is not made ahead of it, wherever the traps were enabled.
// REQUIRES: x86-64
// RUN: fenv-outline --strict=used --launch %clang -O2 -DSHARE -DMAIN %s -lm -o %t && %t
// RUN: fenv-outline --strict=all --launch %clang -O2 -DSHARE -c %s -o %t.o
// RUN: %clang -DMAIN %s %t.o -lm -o %t && %t
//
// It is the option that does it.
// RUN: fenv-outline --strict=pragmas --launch %clang -O2 -DSHARE -DMAIN %s -lm -o %t && not --crash %t
// RUN: %exits 2 fenv-outline --strict=some %s 2>&1 | FileCheck %s
// CHECK: --strict is pragmas, used or all, not 'some'
#define _GNU_SOURCE
#include <fenv.h>

double share(double oil, double water, int wants_oil);

#ifdef SHARE
__attribute__((noinline)) double share(double oil, double water, int wants_oil) {
  double of_oil = 0.25, of_water = 0.75, total = oil + water;
  if (total > 1) {
    of_oil = oil / total;
    of_water = water / total;
  }
  return wants_oil ? of_oil : of_water;
}
#endif

#ifdef MAIN
int main(int count, char **words) {
  feenableexcept(FE_INVALID | FE_DIVBYZERO);
  return share(count - 1, count - 1, !words) != 0.75;
}
#endif
