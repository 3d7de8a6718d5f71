// Types are spelled through locals, and _Generic sees qualifiers and bounds and selects an lvalue.
// RUN: %check %s
#include "test.h"

static void inspect(float narrow) {
  FREED();
  double wide = 1, row[3] = {0};
  const int fixed = 3;
  __typeof__(narrow + wide) mixed = 2;
  __auto_type pointer = &row;
  {
#pragma STDC FENV_ACCESS ON
    __typeof__(narrow) third = wide / fixed;
    __typeof__(row) copy = {third};
    _Generic(narrow, float: mixed, default: wide) /= 3;
    (*pointer)[0] = copy[0];
    _Static_assert(sizeof copy == 3 * sizeof wide, "the bound is kept");
    printf("%d %d\n", _Generic(&fixed, const int *: 1, default: 0),
           _Generic(&row, double (*)[3]: 1, default: 0));
    __builtin_choose_expr(1, wide, narrow) = 5;
  }
  printf("%a %a %a\n", mixed, row[0], wide);
}

int main(void) {
  inspect(1);
}
// OUT: 1 1
// OUT-NEXT: 0x1.5555555555555p-1 0x1.555556p-2 0x1.4p+2
