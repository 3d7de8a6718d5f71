// Encloses the solution of a tridiagonal system, with the interval type of plain-interval.h.
//
// As written, each operator changes the mode three times. Each row needs the one before, so the
// loops stay scalar. The rewrite gives each one change before it and one after.
#include "plain-interval.h"
#include <stdio.h>

#pragma STDC FENV_ACCESS ON

enum { ROWS = 100 };

// Solves -x[i - 1] + diagonal * x[i] - x[i + 1] = right[i] by Thomas's algorithm.
void solve(Interval *x, Interval *pivots, const Interval *right, Interval diagonal, int rows) {
  const Interval one = {1, 1};
  pivots[0] = diagonal;
  x[0] = right[0];
  for (int i = 1; i < rows; i++) {
    pivots[i] = diagonal - one / pivots[i - 1];
    x[i] = right[i] + x[i - 1] / pivots[i - 1];
  }
  Interval next = {0, 0};
  for (int i = rows - 1; i >= 0; i--)
    x[i] = next = (x[i] + next) / pivots[i];
}

int main() {
  // With this right side, every unknown is exactly 1.
  static Interval x[ROWS], pivots[ROWS], right[ROWS];
  for (Interval &each : right)
    each = {1, 1};
  right[0] = right[ROWS - 1] = {2, 2};
  solve(x, pivots, right, {3, 3}, ROWS);
  for (int i = 0; i < ROWS; i += ROWS / 4)
    printf("x[%d] is in [%a, %a]\n", i, x[i].lo, x[i].hi);
}
