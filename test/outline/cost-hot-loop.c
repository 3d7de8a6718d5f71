// A small region in a tight loop is never called in each iteration, unless a branch guards it.
// RUN: %check --no-force %s
#include "test.h"

static void every_time(volatile double *values, int n) {
  FREED();
  for (int i = n - 1; i >= 0; i--) {
    double sum = values[i] + 1;
    {
#pragma STDC FENV_ACCESS ON
      values[i] = sum / 3;
    }
  }
}
// IR-NOT: @every_time_fenv

static void sometimes(double *values, int n) {
  FREED();
  for (int i = 0; i < n; i++) {
    values[i] *= 2;
    if (values[i] > 2) {
#pragma STDC FENV_ACCESS ON
      fesetround(FE_UPWARD);
      values[i] /= 7;
      fesetround(FE_TONEAREST);
    }
  }
}
// IR: call {{.*}}@sometimes_fenv_1(

int main(void) {
  double values[] = {1, 4};
  every_time(values, 2);
  sometimes(values, 2);
  printf("%a %a\n", values[0], values[1]);
}
// OUT: 0x1.5555555555555p+0 0x1.e79e79e79e79fp-2
