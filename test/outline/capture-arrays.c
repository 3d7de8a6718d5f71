// An array stays an array, and an array parameter stays a pointer.
// RUN: %check %s
#include "test.h"

typedef double Pair[2];

static void arrays(double row[static 2], const Pair pair, double grid[][2]) {
  FREED();
  double local[] = {1, 2, 3}, square[2][2] = {{0}};
  char name[] = "four";
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    double (*whole)[3] = &local;
    square[1][1] = (*whole)[0] / local[2];
    *row++ = pair[1] / 3;
    1 [grid][0] = square[1][1];
    fesetround(FE_TONEAREST);
    name[0] = 'h';
    printf("%zu %zu %zu\n", sizeof local, sizeof square[0], sizeof name);
  }
  printf("%a %a %a %a %s\n", row[-1], *row, square[1][1], grid[1][0], name);
}

int main(void) {
  arrays((double[]){0, 5}, (Pair){1, 2}, (double[2][2]){{0}});
}
// OUT: 24 16 5
// OUT-NEXT: 0x1.5555555555556p-1 0x1.4p+2 0x1.5555555555556p-2 0x1.5555555555556p-2 hour
