// A guard or helper outside the block keeps the host strict, even where a template hides it.
// RUN: %check --warns %s
#include "test.h"

struct Up {
  Up() {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
  }
  ~Up() {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_TONEAREST);
  }
};

struct Wrapper {
  Up member;
};

struct Policy {
  static void upward() { fesetround(FE_UPWARD); }
  static void nearest() { fesetround(FE_TONEAREST); }
};

static double wrapped(double x) {
  Wrapper wrapper;
  {
    // SAYS: :[[@LINE+1]]:1: warning: {{.*}}'wrapper' uses {{.*}} [host-uses-environment]
#pragma STDC FENV_ACCESS ON
    x /= 1;
  }
  return x / 3;
}

template <typename Guard> static double unknown(double x) {
  Guard guard;
  {
    // SAYS: :[[@LINE+1]]:1: warning: {{.*}}'guard' uses {{.*}} [host-uses-environment]
#pragma STDC FENV_ACCESS ON
    x /= 1;
  }
  return x / 3;
}

#define ROUND_UP() P::upward()
template <typename P, typename T> static T by_policy(T x) {
  ROUND_UP();
  {
    // SAYS: :[[@LINE+1]]:1: warning: {{.*}}'upward' uses {{.*}} [host-uses-environment]
#pragma STDC FENV_ACCESS ON
    x /= 1;
  }
  const T third = x / 3;
  P::nearest();
  return third;
}

template <typename Mode> static double by_argument(double x, Mode mode) {
  {
    // SAYS: :[[@LINE+1]]:1: warning: {{.*}} [mode-outlives-region]
#pragma STDC FENV_ACCESS ON
    fesetround(mode);
  }
  return x / 3;
}

static double thrown(double x) {
  try {
    // SAYS: :[[@LINE+1]]:1: warning: {{.*}} [mode-outlives-region]
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    if (x > 0)
      throw 0;
    fesetround(FE_TONEAREST);
  } catch (int) {
    x /= 3;
  }
  return x;
}

int main() {
  const double third = 0x1.5555555555556p-2;
  EXPECT(wrapped(opaque(1)) == third);
  EXPECT(unknown<Up>(opaque(1)) == third);
  EXPECT(by_policy<Policy>(opaque(1)) == third);
  EXPECT(by_argument(opaque(1), FE_UPWARD) == third);
  fesetround(FE_TONEAREST);
  EXPECT(thrown(opaque(1)) == third);
}
