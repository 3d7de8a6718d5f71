/* Scales each row of a matrix by a pivot that a region rounds toward zero. */
#include "../kernel.h"

double kernel(Arrays *s, int n) {
  enum { COLUMNS = 128 };
  for (int row = 0; row < n; row += COLUMNS) {
    double pivot;
    {
#pragma STDC FENV_ACCESS ON
      fesetround(FE_TOWARDZERO);
      pivot = s->b[row] / s->a[row];
      fesetround(FE_TONEAREST);
    }
    for (int i = row; i < row + COLUMNS; i++)
      s->low[i] = s->b[i] - pivot * s->a[i];
  }
  return s->low[1];
}
