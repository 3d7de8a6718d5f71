// Horner's rule in Boost's intervals, under one guard.
#include "kernel.h"
#include <boost/numeric/interval.hpp>

using Guarded = boost::numeric::interval<double>;
using Range = boost::numeric::interval_lib::unprotect<Guarded>::type;

double kernel(Arrays *arrays, int n) {
#pragma STDC FENV_ACCESS ON
  const Guarded::traits_type::rounding upward;
  for (int i = 0; i < n; i++) {
    const Range x(arrays->a[i]), c(arrays->b[i]), y = (x * c - Range(0.1)) * x + c;
    arrays->low[i] = y.lower();
    arrays->high[i] = y.upper();
  }
  return 0;
}
