// A block that --strict=used has made draws no warning if it must stay.
// RUN: fenv-outline --strict=used %s -o %t.c 2>&1 | count 0
// RUN: fenv-outline --strict=used --explain %s -o %t.c 2>&1 | FileCheck %s
// CHECK: remark: left in place: {{.*}}[mode-outlives-region]
#include <fenv.h>

static double bound(double *x, int n) {
  for (int i = 0; i < n; i++)
    x[i] *= 3;
  fesetround(FE_UPWARD);
  return x[0] / n;
}

int main(int n, char **arguments) { return bound((double[]){1}, n) < 3 && arguments; }
