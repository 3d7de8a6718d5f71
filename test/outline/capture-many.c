// The region reads and writes more values than any processor passes in registers.
// RUN: %check %s
#include "test.h"

static void rotate(double a, double b, double c, float d, float e, int i, long j, char k) {
  FREED();
  double f = 6, g = 7, h = 8, l = 9, m = 10, n = 11;
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    double first = a;
    a = b / 3, b = c / 3, c = d / 3, d = e / 3, e = f / 3, f = g / 3, g = h / 3;
    h = l / 3, l = m / 3, m = n / 3, n = first / 3;
    i += j, j += k, k++;
    fesetround(FE_TONEAREST);
  }
  printf("%a %a %a %a %a %a\n", a, b, c, d, e, f);
  printf("%a %a %a %a %a %d %ld %d\n", g, h, l, m, n, i, j, k);
}

int main(void) {
  rotate(opaque(1), 2, 4, 5, 7, 1, 2, 3);
}
// OUT: 0x1.5555555555556p-1 0x1.5555555555556p+0 0x1.aaaaacp+0 0x1.2aaaacp+1 0x1p+1 0x1.2aaaaaaaaaaabp+1
// OUT-NEXT: 0x1.5555555555556p+1 0x1.8p+1 0x1.aaaaaaaaaaaabp+1 0x1.d555555555556p+1 0x1.5555555555556p-2 3 5 4
