// An argument is evaluated and also quoted or pasted, so its spelling must not change.
// RUN: %check %s
#include "test.h"
#include <assert.h>

#define TRACE(expression) printf("%s = %a\n", #expression, expression)
#define TRACE_ALL(format, ...) printf(#__VA_ARGS__ ": " format "\n", __VA_ARGS__)
#define WITH_ERROR(name) (name + name##_error)

static void trace(double x) {
  FREED();
  double x_error = 0.5, *alias = &x, *other = &x_error;
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    TRACE(x /= 3);
    TRACE(WITH_ERROR(x) / 7);
    TRACE_ALL("%a %a", x / 3, *other + sizeof "\\\"");
    assert(x == *alias);
    fesetround(FE_TONEAREST);
  }
}

int main(void) {
  trace(opaque(1));
}
// OUT: x /= 3 = 0x1.5555555555556p-2
// OUT-NEXT: WITH_ERROR(x) / 7 = 0x1.e79e79e79e79fp-4
// OUT-NEXT: x / 3, *other + sizeof "\\\"": 0x1.c71c71c71c71ep-4 0x1.cp+1
