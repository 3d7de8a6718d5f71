// Each goto goes its own way, backward, forward or within the region, with the writes so far.
// RUN: %check %s
#include "test.h"

static int route(double x) {
  FREED();
  int tries = 0;
retry:
  tries++;
  {
#pragma STDC FENV_ACCESS ON
  inside:
    x /= 3;
    if (x > 100)
      goto inside;
    if (x > 10)
      goto retry;
    if (x < 0)
      goto negative;
    if (x == 0)
      return -1;
    if (x < 1)
      goto done;
  }
  x += 1000;
negative:
  x = -x;
done:
  printf("%a\n", x);
  return tries;
}

int main(void) {
  static const double starts[] = {9000, -1, 0, 2};
  for (int i = 0; i < 4; i++)
    printf("%d\n", route(starts[i]));
}
// OUT: -0x1.f60ebfbc937d6p+9
// OUT-NEXT: 3
// OUT-NEXT: 0x1.5555555555555p-2
// OUT-NEXT: 1
// OUT-NEXT: -1
// OUT-NEXT: 0x1.5555555555555p-1
// OUT-NEXT: 1
