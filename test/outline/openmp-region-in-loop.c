// Clang drops the pragma inside a parallel loop, so outlining mends the result. The names mean each
// thread's own copies, and default(none) rejects any new variable from outside.
// REQUIRES: openmp
// RUN: %check %s -- -fopenmp
#include "test.h"

int main(void) {
  double width[4], divisor = opaque(3), scratch = 0;
#pragma omp parallel for default(none) shared(width) firstprivate(divisor) private(scratch) \
    num_threads(2)
  for (int i = 0; i < 4; i++) {
    double x = 1 << i;
    {
#pragma STDC FENV_ACCESS ON
      fesetround(FE_DOWNWARD);
      scratch = x / divisor;
      fesetround(FE_UPWARD);
      width[i] = x / divisor - scratch;
      fesetround(FE_TONEAREST);
    }
  }
  printf("%a %a\n", width[0], width[3]);
}
// OUT: 0x1p-54 0x1p-51
