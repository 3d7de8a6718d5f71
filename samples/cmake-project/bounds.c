#include "bounds.h"

#include <fenv.h>

Bounds scale_and_compare(double *samples, size_t count, double gain) {
  /* As written, Clang will not vectorise this loop, because of the block below. */
  for (size_t i = 0; i < count; i++)
    samples[i] *= gain;

  double first = samples[0], last = samples[count - 1], low, high;
  {
#pragma STDC FENV_ACCESS ON
    /* As written, GCC divides only once. */
    fesetround(FE_DOWNWARD);
    low = first / last;
    fesetround(FE_UPWARD);
    high = first / last;
    fesetround(FE_TONEAREST);
  }
  return (Bounds){low, high};
}
