// A variable keeps its old value on each path that skips the write.
// RUN: %check %s
#include "test.h"

static void pick(double x, int n) {
  FREED();
  double by_if = 1, by_and = 2, by_choice = 3, by_loop = 4, by_case = 5, by_goto = 6, by_break = 7;
  {
#pragma STDC FENV_ACCESS ON
    if (n)
      by_if = x / 3;
    (void)(n && (by_and = x / 3));
    (void)(n ? by_choice = x / 3 : 0);
    for (int i = 0; i < n; i++)
      by_loop = x / 3;
    switch (n) {
    case 1:
      by_case = x / 3;
    }
    do {
      if (!n)
        break;
      by_break = x / 3;
    } while (0);
    if (!n)
      goto skip;
    by_goto = x / 3;
  skip:;
  }
  printf("%g %g %g %g %g %g %g\n", by_if, by_and, by_choice, by_loop, by_case, by_goto, by_break);
}

int main(void) {
  pick(opaque(1), 0);
  pick(opaque(1), 1);
}
// OUT: 1 2 3 4 5 6 7
// OUT-NEXT: 0.333333 0.333333 0.333333 0.333333 0.333333 0.333333 0.333333
