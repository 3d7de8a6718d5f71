// An edit in place allows for the definitions of macros in #if arms that are off.
// RUN: cp %s %t.c && %fenv-outline --force --compiler %clang -i %t.c 2>&1 | FileCheck %s
// RUN: %clang -Wall -Wextra -Werror -O2 %t.c -o %t -lm && %t
// RUN: %clang -Wall -Wextra -Werror -O2 -DOTHER %t.c -o %t -lm && %t
#include "test.h"

#ifdef OTHER
#define REAL float
#define VOLATILE volatile
#define INITIAL = 5
#define TWICE for (int k = 0; k < 2; k++)
#define CLEAR() feclearexcept(FE_ALL_EXCEPT)
#define TRACE() (traced = old + 1)
#define IS_OTHER 1
#else
#define REAL double
#define VOLATILE
#define INITIAL
#define TWICE
#define CLEAR()
#define TRACE()
#define IS_OTHER 0
#endif

int traced;

static double qualified(double x) {
  VOLATILE double t = x;
  {
    // CHECK: :[[@LINE+1]]:1: warning: {{.*}}present configuration
#pragma STDC FENV_ACCESS ON
    t /= 2;
  }
  return t;
}

static double looped(double x) {
  for (int i = 0; i < 2; i++) {
    // CHECK: :[[@LINE+1]]:1: warning: {{.*}}another definition of this macro
#pragma STDC FENV_ACCESS ON
    TWICE {
      x /= 2;
      if (x < 8)
        break;
    }
  }
  return x;
}

static double cleared(double x) {
  CLEAR();
  {
    // CHECK: :[[@LINE+1]]:1: warning: {{.*}}in another configuration this uses
#pragma STDC FENV_ACCESS ON
    return x / 2;
  }
}

// CHECK-NOT: warning:
static double initialised(double x) {
  double t INITIAL;
  {
#pragma STDC FENV_ACCESS ON
    if (!IS_OTHER)
      t = x / 2;
  }
  return t;
}

static double selected(double x) {
  double narrow = 0, wide = 0;
  {
#pragma STDC FENV_ACCESS ON
    _Generic((REAL)0, float: narrow, default: wide) = x / 2;
  }
  return narrow - wide;
}

static double divided(double x) {
  const int n = 2
#ifdef OTHER
                * 2
#endif
      ;
  {
#pragma STDC FENV_ACCESS ON
    return x / n;
  }
}

static double grown(double x) {
  double y, z = x * 2;
  int old = fegetround();
  fesetround(FE_UPWARD);
  {
#pragma STDC FENV_ACCESS ON
    y = x / 2;
  }
  fesetround(old);
  z += y;
  TRACE();
  return z;
}

int main(void) {
  EXPECT(qualified(1) == 0.5 && looped(8) == (IS_OTHER ? 2 : 4) && cleared(1) == 0.5);
  EXPECT(initialised(1) == (IS_OTHER ? 5 : 0.5) && selected(2) == (IS_OTHER ? 1 : -1));
  EXPECT(grown(2) == 5 && traced == IS_OTHER && divided(4) == (IS_OTHER ? 1 : 2));
}
