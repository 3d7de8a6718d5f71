// One strict loop over CGAL's intervals, whose operators are its helpers.
#define CGAL_DISABLE_ROUNDING_MATH_CHECK
#define CGAL_NDEBUG
#include <CGAL/Interval_nt.h>

using Range = CGAL::Interval_nt_advanced;

void multiply_add(Range *result, const Range *p, const Range *q, int n) {
#pragma STDC FENV_ACCESS ON
  CGAL::Protect_FPU_rounding<true> upward;
  for (int i = 0; i < n; i++)
    result[i] = p[i] * q[i] + p[i];
}
