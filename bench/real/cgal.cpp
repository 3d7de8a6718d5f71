// Horner's rule in CGAL's intervals, under one guard.
#define CGAL_DISABLE_ROUNDING_MATH_CHECK
#define CGAL_NDEBUG
#include "kernel.h"
#include <CGAL/Interval_nt.h>

using Range = CGAL::Interval_nt_advanced;

double kernel(Arrays *arrays, int n) {
#pragma STDC FENV_ACCESS ON
  CGAL::Protect_FPU_rounding<true> upward;
  for (int i = 0; i < n; i++) {
    const Range x(arrays->a[i]), c(arrays->b[i]), y = (x * c - Range(0.1)) * x + c;
    arrays->low[i] = y.inf();
    arrays->high[i] = y.sup();
  }
  return 0;
}
