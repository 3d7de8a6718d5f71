// Clang makes one instance of a template for _Float64 and double, where GCC makes two.
// REQUIRES: gcc-13+
// RUN: for object in 'Box<Real>' Derived; do \
// RUN:   fenv-outline --launch %gxx -O2 -DOBJECT=$object %s -o %t 2>&1 | grep unoptimised && %t || exit; done
#include <cmath>
#include <fenv.h>

using Real = _Float64;
template <class T> struct Divider {
  static double divide(T a, double b) { return a / b; }
};
template <> struct Divider<double> {
  static double divide(double, double) { return 0; }
};
template <class T> struct Box {
  T value = 1;
  double over(double b) const { return Divider<T>::divide(value, b); }
};
struct Derived : Box<Real> {};
OBJECT one;

int main(int count, char **) {
#pragma STDC FENV_ACCESS ON
  fesetround(FE_DOWNWARD);
  double low = one.over(3 * count);
  fesetround(FE_UPWARD);
  double high = one.over(3 * count);
  return low != 0x1.5555555555555p-2 || high != 0x1.5555555555556p-2;
}
