// A literal made in the host outlives the region, and one in the region is evaluated under it.
// RUN: %check %s
#include "test.h"

typedef struct {
  double low, high;
} Range;
#define WIDTH(...) ((__VA_ARGS__).high - (__VA_ARGS__).low)

static void literals(double x) {
  FREED();
  Range *range = &(Range){0, 0};
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    *range = (Range){.high = x / 3, .low = -(-x / 3)};
    x = WIDTH((Range){x / 7, (double[]){x / 3, 0}[0]});
    fesetround(FE_TONEAREST);
  }
  printf("%a %a %a\n", range->low, range->high, x);
}

int main(void) {
  literals(opaque(1));
}
// OUT: 0x1.5555555555555p-2 0x1.5555555555556p-2 0x1.8618618618619p-3
