// Memory from alloca lasts until the function returns, and the host reads it after the region.
// RUN: %check --warns %s
// SAYS: alloca.c:{{.*}} warning: {{.*}} [alloca]
#include "test.h"
#include <alloca.h>

static double allocate(double x, int n) {
  double *values;
  {
#pragma STDC FENV_ACCESS ON
    values = alloca(n * sizeof *values);
    for (int i = 0; i < n; i++)
      values[i] = x / (i + 1);
  }
  printf("%d values\n", n);
  return values[n - 1] * 1.5;
}

int main(void) {
  printf("%a\n", allocate(opaque(1), 30));
}
// OUT: 30 values
// OUT-NEXT: 0x1.999999999999ap-5
