// Code that cannot run in the changed mode is not reported.
// RUN: %exits 1 fenv-outline --lint %s 2>&1 | FileCheck %s --implicit-check-not=division
// RUN: %exits 1 fenv-outline --lint %s -- -DLASTING 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LASTING --implicit-check-not="'unused'"
#include <fenv.h>

template <class T> struct Rounding {
  static void begin() {}
  static T divide(T a, T b) { return a / b; }
};
template <> struct Rounding<double> {
  static void begin() { fesetround(FE_UPWARD); }
  // CHECK: :[[@LINE+1]]:{{.*}} warning: this division {{.*}} top of 'divide'
  static double divide(double a, double b) { return a / b; }
};
template <class T> T third(T x) {
  Rounding<T>::begin();
  return Rounding<T>::divide(x, 3);
}

#ifdef LASTING
static inline double unused(double x) { return x / 3; }
// LASTING: at the top of 'used'
static inline double used(double x) { return x / 3; }
double entry(double x) { return used(x); }
extern "C" void round_up() { fesetround(FE_UPWARD); }
#endif
