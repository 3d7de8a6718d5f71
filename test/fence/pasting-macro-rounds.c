// FLT_ROUNDS keeps its name when a macro that pastes is written out, so it gives the mode under GCC.
// RUN: fenv-outline %s -o %t.c && %gcc -O2 %t.c -lm -o %t && %t
// RUN: fenv-outline --launch %gcc -O2 %s -lm -o %t && %t
#include <fenv.h>
#include <float.h>
#pragma STDC FENV_ACCESS ON

#define UPDATE(x, op, y) x op##= y
#define ADD_MODE(x) do { UPDATE(x, +, 1); x = x + FLT_ROUNDS; } while (0)

int main(int count, char **words) {
  double sum = count;
  fesetround(FE_UPWARD);
  ADD_MODE(sum);
  return sum != 4 || !words;
}
