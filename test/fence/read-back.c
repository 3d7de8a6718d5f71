// A second rewrite changes nothing where the first has fenced a local between a store and its use.
// RUN: cp %s %t.c && fenv-outline -i %t.c && fenv-outline --check %t.c
// RUN: grep -q '^  y = FENV_FENCE(y);' %t.c
#pragma STDC FENV_ACCESS ON

double divide(double *p, double x, double y) {
  *p = x * 3;
  x = y / *p;
  return x + y;
}
