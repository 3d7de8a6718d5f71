// Without --force, a region moves only where its host has something to gain.
// RUN: %check --no-force %s
#include "test.h"

static double no_arithmetic(double x) {
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    x /= 3;
    fesetround(FE_TONEAREST);
  }
  return x;
}
// SAYS: cost-rule.c:[[@LINE-7]]:{{.*}} no other floating-point arithmetic {{.*}}[no-gain]

static double no_loop(double x) {
  {
#pragma STDC FENV_ACCESS ON
    x /= 3;
  }
  return x * 1.5;
}
// SAYS: cost-rule.c:[[@LINE-5]]:{{.*}} no loop{{.*}}[no-gain]

static double loop_beside(double *values, int n, double x) {
  FREED();
  for (int i = 0; i < n; i++)
    values[i] *= 1.5;
  {
#pragma STDC FENV_ACCESS ON
    x /= values[0];
  }
  return x;
}
// SAYS: cost-rule.c:[[@LINE-5]]:{{.*}}[outlined]

int main(void) {
  printf("%a %a %a\n", no_arithmetic(1), no_loop(1), loop_beside((double[]){2}, 1, 1));
}
// OUT: 0x1.5555555555556p-2 0x1p-1 0x1.5555555555555p-2
