// A decrement that is written out as a difference is still the same operation.
// RUN: fenv-outline --verify %s -o %t.c && grep 'x = .* - 1' %t.c
#pragma STDC FENV_ACCESS ON
double none(void) {
  double x = 1;
  x--;
  return x;
}
