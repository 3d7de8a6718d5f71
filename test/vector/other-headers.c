// `do` loops, loops with a hint, and wide counters that are converted.
// RUN: %check %s
#include "test.h"
#pragma STDC FENV_ACCESS ON

static int divide_up(double *x, int n) {
  int i = 0;
  do
    x[i] /= 3;
  while (++i < n);
  return i;
}
// SAYS: loop vectorised

static void divide_down(double *x, unsigned more) {
  do {
    *x++ /= 3;
  } while (more--);
}
// SAYS: loop vectorised

static void hinted(double *x, int n) {
  if (n > 0)
#pragma GCC unroll 2
    for (int i = 0; i < n; i++)
      x[i] /= 3;
}
// SAYS: loop vectorised
// TEXT: #pragma GCC unroll 2
// TEXT-NEXT: for (; i < n; i++)

static void count_from(float *x, long first, long n) {
  for (long i = 0; i < n; i++)
    x[i] = first + i;
}
// SAYS: loop vectorised

int main(void) {
  fesetround(FE_UPWARD);
  for (int n = 0; n < 70; n++) {
    double x[72];
    for (volatile int i = 0; i < 72; i++)
      x[i] = 27;
    int done = divide_up(x, n);
    divide_down(x, done - 1);
    hinted(x, done);
    EXPECT(done == (n ? n : 1) && x[0] == 1 && x[done - 1] == 1 && x[done] == 27);
  }
  const long firsts[] = {0, -50, 0x1000000, 0x7fffffe0, 0x100000000};
  for (int k = 0; k < 5; k++) {
    float x[90];
    count_from(x, firsts[k], 90);
    for (volatile long i = 0; i < 90; i++)
      EXPECT(x[i] == (float)(firsts[k] + i));
  }
}
