// A guard restores the mode only if its member surely still holds the mode that was saved.
// DEFINE: %{say} = fenv-outline --force --explain %s -o %t.cpp --
// RUN: %{say} -DDO='R r{0, fegetround()}; r.peek()' 2>&1 | FileCheck %s --check-prefix=FREE
// RUN: %{say} -DDO='R r{fegetround(), n}' 2>&1 | FileCheck %s
// RUN: %{say} -DDO='R r{0, fegetround()}; r.mode = n' 2>&1 | FileCheck %s
// RUN: %{say} -DDO='R r{0, fegetround()}; r.keep(n)' 2>&1 | FileCheck %s
// RUN: %{say} -DDO='R r{0, fegetround()}; edit(&r)' 2>&1 | FileCheck %s
// FREE: [outlined]
// CHECK: [mode-outlives-region]
#include <fenv.h>

struct R {
  int other, mode;
  int peek() const { return mode; }
  void keep(int next) { mode = next; }
  ~R() { fesetround(mode); }
};
void edit(R *);

double host(double a, int n) {
  a /= n;
  {
#pragma STDC FENV_ACCESS ON
    DO;
    fesetround(FE_UPWARD);
  }
  return a + n;
}

// A dependent variable that only a list in braces uses is no guard.
// FREE: [outlined]
template <class T> struct Pair { T low, high; };
template <class T> T centred(T a, double b) {
  const T centre = a / 2;
  Pair<T> point{centre, centre};
  {
#pragma STDC FENV_ACCESS ON
    b /= 3;
  }
  return point.low * b;
}
