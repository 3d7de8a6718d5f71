// The region takes arguments from a local va_list and from a parameter, and the host carries on.
// RUN: %check %s
#include "test.h"
#include <stdarg.h>

static double from_parameter(va_list list) {
  FREED();
  double first;
  {
#pragma STDC FENV_ACCESS ON
    first = va_arg(list, double) / 3;
  }
  return first + va_arg(list, int);
}

static void from_local(int count, ...) {
  FREED();
  va_list list;
  va_start(list, count);
  {
#pragma STDC FENV_ACCESS ON
    va_list copy;
    va_copy(copy, list);
    printf("%a\n", va_arg(list, double) / va_arg(copy, double));
    va_end(copy);
  }
  printf("%a\n", from_parameter(list));
  va_end(list);
}

int main(void) {
  from_local(3, 5.0, 1.0, 7);
}
// OUT: 0x1p+0
// OUT-NEXT: 0x1.d555555555555p+2
