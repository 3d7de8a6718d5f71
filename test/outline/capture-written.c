// Every way of changing a scalar reaches the host, for parameters too.
// RUN: %check %s
#include "test.h"

static void change(double a, int count) {
  FREED();
  float b = 1;
  unsigned bits = 6;
  const char *text = "abc";
  double c = 0, d = 0, e = 5;
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    a /= 3;
    (b)++;
    --count;
    bits <<= 2;
    text += 1;
    c = d = a / 7;
    *&e = e / 3;
    fesetround(FE_TONEAREST);
  }
  printf("%a %a %d %u %s %a %a %a\n", a, b, count, bits, text, c, d, e);
}

int main(void) {
  change(opaque(1), 4);
}
// OUT: 0x1.5555555555556p-2 0x1p+1 3 24 bc 0x1.861861861861ap-5 0x1.861861861861ap-5 0x1.aaaaaaaaaaaabp+0
