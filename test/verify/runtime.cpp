// The runtime's own arithmetic is no copy of the user's.
// RUN: fenv-outline --verify %s
// RUN: fenv-outline %s | grep FENV_ORDERED
#include <algorithm>

double larger(double a, double b) {
#pragma STDC FENV_ACCESS ON
  return std::max(a, b);
}

template <class T> double scaled(T count, double pitch) {
#pragma STDC FENV_ACCESS ON
  double extent = count;
  return extent * pitch;
}
template double scaled(long, double);
