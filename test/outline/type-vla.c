// The size of a variable-length type is fixed where it is declared, whatever its bounds do later.
// RUN: %check %s
#include "test.h"

static void vary(int rows, int columns, double given[rows][columns]) {
  FREED();
  int next = 2;
  double grid[rows][next++], (*row)[columns] = given;
  typedef float Line[rows + 1];
  rows = columns = 50;
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    Line line;
    double own[next];
    line[0] = own[0] = given[1][2] / 7;
    grid[1][1] = line[0] + own[0];
    row++;
    fesetround(FE_TONEAREST);
    printf("%zu %zu %zu %zu %zu\n", sizeof grid, sizeof grid[0], sizeof *row, sizeof line,
           sizeof own);
  }
  printf("%a %g %d\n", grid[1][1], (*row)[0], next);
}

int main(void) {
  vary(2, 3, (double[2][3]){{1, 2, 3}, {4, 5, 6}});
}
// OUT: 32 16 24 12 24
// OUT-NEXT: 0x1.b6db6ddb6db6ep+0 4 3
