// Only the jumps that leave the region belong to the host's loop or switch.
// RUN: %check %s
#include "test.h"

static void walk(double x) {
  FREED();
  for (int i = 0; i < 9; i++) {
    {
#pragma STDC FENV_ACCESS ON
      for (int j = 0;; j++) {
        if (j == 0)
          continue;
        if (j == 2)
          break;
        x /= 3;
      }
      switch (i) {
      case 0:
        break;
      case 1:
        continue;
      }
      if (i == 3)
        break;
    }
    printf("%d %a\n", i, x);
  }
  int n = 0;
  do {
    switch (n) {
    case 0: {
#pragma STDC FENV_ACCESS ON
      x *= 7;
      continue;
    }
    case 1: {
#pragma STDC FENV_ACCESS ON
      x *= 7;
      if (x > 0)
        break;
    }
    /* fall through */
    default: {
#pragma STDC FENV_ACCESS ON
      x = -x;
    }
    }
    printf("%d %a\n", n, x);
  } while (++n < 3);
}

int main(void) {
  walk(opaque(1));
}
// OUT: 0 0x1.5555555555555p-2
// OUT-NEXT: 2 0x1.2f684bda12f68p-5
// OUT-NEXT: 1 0x1.35ba781948b1p-1
// OUT-NEXT: 2 -0x1.35ba781948b1p-1
