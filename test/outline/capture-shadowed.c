// One spelling names a global, a parameter, a local, and variables of the region's own.
// RUN: %check %s
#include "test.h"

static double x = 100;

static double shadow(double y) {
  FREED();
  double total = x;
  {
    float x = 1;
    {
#pragma STDC FENV_ACCESS ON
      total += x / 3;
      x++;
      {
        int x = 5, y = x;
        total += x + y;
      }
      for (double x = 0; x < 2; x++)
        total += x / y;
      double copy = x, x = copy * 2;
      total += x;
    }
    total += x;
  }
  {
#pragma STDC FENV_ACCESS ON
    x = total / y;
  }
  return x;
}

int main(void) {
  printf("%a\n", shadow(opaque(7)));
}
// OUT: 0x1.0a3b35fce5e0ap+4
