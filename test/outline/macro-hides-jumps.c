// Macros hide every kind of jump. A break inside do-while stays in its macro.
// RUN: %check %s
#include "test.h"

#define REQUIRE(condition) \
  do {                     \
    if (!(condition))      \
      return -x;           \
  } while (0)
#define BAIL_IF(condition) \
  if (condition)           \
  goto bail
#define SKIP continue
#define STOP break
#define ONCE(statement) \
  do {                  \
    statement;          \
    break;              \
  } while (1)

static double jump(double x, int stop) {
  FREED();
  for (int i = 0; i < 4; i++) {
    {
#pragma STDC FENV_ACCESS ON
      ONCE(x /= 3);
      REQUIRE(stop != 0);
      BAIL_IF(stop == 1);
      if (i == 0)
        SKIP;
      if (i == stop)
        STOP;
    }
    x += 1;
  }
  x += 10;
bail:
  return x;
}

int main(void) {
  printf("%a %a %a %a\n", jump(1, 0), jump(1, 1), jump(1, 2), jump(1, 9));
}
// OUT: -0x1.5555555555555p-2 0x1.5555555555555p-2 0x1.4bda12f684bdap+3 0x1.6e9e06522c3f3p+3
