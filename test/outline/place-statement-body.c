// The region's braces are a statement's body: what replaces them is one statement that takes no else.
// RUN: %check %s
#include "test.h"

static double bodies(double x, int n) {
  FREED();
  if (n == 0) {
#pragma STDC FENV_ACCESS ON
    if (x > 5)
      return x / 3;
  } else if (n == 1) {
#pragma STDC FENV_ACCESS ON
    x /= 7;
  } else
    x += 1;
  while (x > 2) {
#pragma STDC FENV_ACCESS ON
    x /= 3;
  }
  do {
#pragma STDC FENV_ACCESS ON
    x *= 1.1;
    if (n == 2)
      break;
  } while (x < 3);
  for (int i = 0; i < n; i++) {
#pragma STDC FENV_ACCESS ON
    x += i / 3.0;
    i++;
  }
  return x;
}

int main(void) {
  printf("%a %a\n", bodies(9, 0), bodies(4, 0));
  printf("%a %a\n", bodies(9, 1), bodies(9, 2));
}
// OUT: 0x1.8p+1 0x1.926c4e7c5961bp+1
// OUT-NEXT: 0x1.840d028a319e5p+1 0x1.38e38e38e38e4p+0
