// A region may return nothing, a pointer, or a struct that can be initialised but not assigned.
// RUN: %check %s
#include "test.h"

typedef struct {
  const double value;
  int exact;
} Answer;

static void report(double x) {
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    if (x / 3 > 1)
      return;
  }
  printf("%g is small\n", x);
}

static const char *size(double x) {
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    if (x / 3 > 1)
      return "large";
    if (x < 0)
      return 0;
  }
  return "small";
}

static Answer divide(double a, double b) {
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    feclearexcept(FE_INEXACT);
    double quotient = a / b;
    if (fetestexcept(FE_INEXACT))
      return (Answer){quotient, 0};
  }
  return (Answer){a / b, 1};
}

int main(void) {
  report(opaque(9));
  report(opaque(1));
  printf("%s %s %d\n", size(9), size(1), size(-1) == NULL);
  printf("%d %d %a\n", divide(1, 3).exact, divide(1, 4).exact, divide(1, 3).value);
}
// OUT: 1 is small
// OUT-NEXT: large small 1
// OUT-NEXT: 0 1 0x1.5555555555555p-2
