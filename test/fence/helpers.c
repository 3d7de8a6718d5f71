// What strict code calls is strict too. A helper's ordinary callers keep the original.
// RUN: %check --no-force %s
#include "test.h"

static double third(void) { return 1.0 / 3; }
static double twice_removed(void) { return third(); }
// TEXT:      static double third(void) {
// TEXT:      #pragma STDC FENV_ACCESS ON

static double lower(double a, double b) { return -(-a * b); }
// TEXT:      static double lower(double a, double b) { return -(-a * b); }
// TEXT:      static double fenv_strict_lower(double a, double b) {

// A copy would have a counter of its own.
static double counted(int *count) {
  static int calls;
  *count = ++calls;
  return 2.0 / 3;
}

// Only its type is asked for, so a copy would draw a warning that it is not needed.
static double measured(double x) { return x / 3; }

static void strict(double x) {
#pragma STDC FENV_ACCESS ON
  int count;
  fesetround(FE_UPWARD);
  EXPECT(twice_removed() == 0x1.5555555555556p-2);
  EXPECT(counted(&count) == 0x1.5555555555556p-1 && count == 2);
  double low = lower(x, 0.7);
  // TEXT: double low = fenv_strict_lower(x, 0.7);
  EXPECT(low < x * 0.7);
  fesetround(FE_TONEAREST);
  int size = sizeof measured(x);
  // TEXT: int size = sizeof measured(x);
  EXPECT(size == sizeof x);
}

int main(void) {
  int count;
  EXPECT(lower(2, 3) == 6 && measured(3) == 1 && counted(&count) > 0);
  strict(opaque(0.1));
}
