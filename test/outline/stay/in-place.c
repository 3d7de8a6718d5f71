// What an edit in place could not keep following stays as it is.
// RUN: cp %s %t.c && %fenv-outline --force --compiler %clang -i %t.c 2>&1 | FileCheck %s
// RUN: %clang -O2 %t.c -o %t -lm && %t
// RUN: %clang -O2 -DOTHER %t.c -o %t -lm && %t
#include "test.h"

#ifdef OTHER
#define REAL double
#define ALIGNMENT 64
#define STORAGE static
#define CLAMP(v) (v = v > 1 ? 1 : v)
#define COUNT() count++
#define REQUIRE(c) if (!(c)) return -1
#define FAIL()
#define WATCH(v) watched = &v
#define IS_OTHER 1
#else
#define REAL float
#define ALIGNMENT 16
#define STORAGE
#define CLAMP(v)
#define COUNT()
#define REQUIRE(c)
#define FAIL() abort()
#define WATCH(v)
#define IS_OTHER 0
#endif

static double *watched;

static int deduced(void) {
  __auto_type x = (REAL)1;
  {
    // CHECK: :[[@LINE+1]]:1: warning: {{.*}}present configuration{{.*}} [unseen-code]
#pragma STDC FENV_ACCESS ON
    return sizeof(x / 3);
  }
}

static int aligned(void) {
  _Alignas(ALIGNMENT) double x = 1;
  {
    // CHECK: :[[@LINE+1]]:1: warning: {{.*}}present configuration
#pragma STDC FENV_ACCESS ON
    return (int)(__alignof__(x) * x);
  }
}

static int declared_twice(void) {
#ifdef OTHER
  double x = 1;
#else
  float x = 1;
#endif
  {
    // CHECK: :[[@LINE+1]]:1: warning: {{.*}}present configuration
#pragma STDC FENV_ACCESS ON
    return sizeof(x / 3);
  }
}

static double stored(void) {
  STORAGE double total = 0;
  {
    // CHECK: :[[@LINE+1]]:1: warning: {{.*}}present configuration
#pragma STDC FENV_ACCESS ON
    return ++total;
  }
}

typedef REAL real;

static double hidden(real x) {
  int real = 2;
  {
    // CHECK: :[[@LINE+1]]:1: warning: {{.*}}present configuration
#pragma STDC FENV_ACCESS ON
    return sizeof(x / real);
  }
}

static double clamped(double x) {
  double y;
  {
    // CHECK: :[[@LINE+1]]:1: warning: {{.*}} [unseen-code]
#pragma STDC FENV_ACCESS ON
    y = x / 2;
    CLAMP(x);
  }
  return x + y;
}

static int counted(int count) {
  {
    // CHECK: :[[@LINE+1]]:1: warning: {{.*}}another definition of this macro
#pragma STDC FENV_ACCESS ON
    printf("%d\n", count);
    COUNT();
  }
  return count;
}

static int required(double x) {
  {
    // CHECK: :[[@LINE+1]]:1: warning: {{.*}}another definition of this macro
#pragma STDC FENV_ACCESS ON
    REQUIRE(0);
    x /= 2;
  }
  return (int)x;
}

// These two move, with room for the other configuration.
// CHECK-NOT: warning:
static int failing(int fails) {
  if (fails) {
#pragma STDC FENV_ACCESS ON
    FAIL();
  }
  return fails + 1;
}

static double observed(double x) {
  WATCH(x);
  {
#pragma STDC FENV_ACCESS ON
    x /= 2;
    return watched ? *watched : x;
  }
}

int main(void) {
  EXPECT(deduced() == sizeof(REAL) && declared_twice() == sizeof(REAL) && aligned() == ALIGNMENT);
  EXPECT(hidden(1) == sizeof(REAL) && stored() == 1 && stored() == 1 + IS_OTHER);
  EXPECT(clamped(4) == (IS_OTHER ? 3 : 6) && counted(0) == IS_OTHER);
  EXPECT(required(4) == (IS_OTHER ? -1 : 2));
  EXPECT(failing(IS_OTHER) == 1 + IS_OTHER && observed(4) == 2);
}
