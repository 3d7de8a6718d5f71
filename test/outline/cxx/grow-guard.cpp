// A region grows from a guard before it to the end of the guard's scope.
// RUN: %check %s
#include "test.h"

struct Upward {
  Upward() : saved(fegetround()) { fesetround(FE_UPWARD); }
  ~Upward() { fesetround(saved); }
  int saved;
};

template <class T> __attribute__((noinline)) static T gap(T a, T b) {
  FREED();
  const T nearest = a / b;
  Upward guard;
  T upper;
  {
#pragma STDC FENV_ACCESS ON
    upper = a / b;
  }
  return upper - nearest;
}

int main() { EXPECT(gap(opaque(1), opaque(3)) == 0x1p-54 && fegetround() == FE_TONEAREST); }
