// va_start works only in the variadic function itself.
// RUN: %check --warns %s
// SAYS: va-start.c:{{.*}} warning: {{.*}} [va-start]
#include "test.h"
#include <stdarg.h>

static double first(int count, ...) {
  double x;
  {
#pragma STDC FENV_ACCESS ON
    va_list list;
    va_start(list, count);
    x = va_arg(list, double) / count;
    va_end(list);
  }
  return x * 1.5;
}

int main(void) {
  printf("%a\n", first(3, 1.0));
}
// OUT: 0x1p-1
