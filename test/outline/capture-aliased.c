// The region reaches one variable by name and through a pointer, so no copy can stand for it.
// RUN: %check %s
#include "test.h"

static double *watched;
static void bump(void) {
  *watched += 1;
}

static void alias(double a) {
  FREED();
  double near = a, *pointer = &near, far = a;
  watched = &far;
  {
#pragma STDC FENV_ACCESS ON
    *pointer = a / 3;
    near += *pointer;
    bump();
    a = far;
    far *= 2;
    bump();
  }
  printf("%a %a %a\n", near, far, a);
}

int main(void) {
  alias(opaque(1));
}
// OUT: 0x1.5555555555555p-1 0x1.4p+2 0x1p+1
