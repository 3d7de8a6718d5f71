// The only declarations in sight are inside the host, and one uncovers a hidden global.
// RUN: %check %s
#include "test.h"

static double lookup(double hidden) {
  FREED();
  double later(double), total = hidden;
  extern double table[];
  {
    extern double hidden;
    {
#pragma STDC FENV_ACCESS ON
      hidden = later(total) / table[1];
      total += hidden;
    }
  }
  return total + hidden;
}

double hidden, table[] = {1, 3};
double later(double x) {
  return x + 1;
}

int main(void) {
  double total = lookup(opaque(1));
  printf("%a %a\n", total, hidden);
}
// OUT: 0x1.5555555555555p+1 0x1.5555555555555p-1
