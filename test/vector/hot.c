// A small region moves with its loop if the loop then runs as SIMD.
// RUN: %check --no-force %s
#include "test.h"
#include <math.h>

static void ratios(double *out, const double *a, int n) {
  FREED();
  for (int i = 0; i < n; i++) {
    double top = a[i] + 1;
    {
#pragma STDC FENV_ACCESS ON
      out[i] = top / a[i];
    }
  }
}
// SAYS: with the loop around it, which then runs as SIMD
// SAYS: loop vectorised, with 1 overlap check [

static int thirds(double *out, const double *a, int n) {
  int count = 0;
  for (int i = 0; i < n; i++) {
    double third = a[i] / 3;
    if (fabs(third) < 0.5) {
#pragma STDC FENV_ACCESS ON
      fesetround(FE_UPWARD);
      third = a[i] / 3;
      fesetround(FE_TONEAREST);
      count++;
    }
    out[i] = third;
  }
  return count;
}
// SAYS: loop vectorised, with 1 overlap check, until its branch is taken

int main(void) {
  double a[40], out[40];
  for (int i = 0; i < 40; i++)
    a[i] = opaque(i == 21 ? 1 : 4);
  ratios(out, a, 40);
  EXPECT(out[0] == 1.25 && out[21] == 2 && out[39] == 1.25);
  EXPECT(thirds(out, a, 40) == 1);
  printf("%a %a %a\n", out[20], out[21], out[39]);
}
// OUT: 0x1.5555555555555p+0 0x1.5555555555556p-2 0x1.5555555555555p+0
