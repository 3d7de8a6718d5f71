// The statement right after a pragma is fenced like any other, also where OpenMP may be in use.
// RUN: cp %s %t.c && fenv-outline -i %t.c && FileCheck %s < %t.c
double third(double x) {
#pragma STDC FENV_ACCESS ON
  x /= 3;
  return x;
}
// CHECK: {{^}}  x = FENV_FENCE(FENV_FENCE(x) / 3);
