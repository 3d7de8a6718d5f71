// After an edit in place, a typedef may become a reference, and a macro may declare an object.
// RUN: cp %s %t.cpp && %fenv-outline --force -i %t.cpp 2>&1 | count 0
// RUN: grep -c '^  return .*noinline' %t.cpp | grep 3
// RUN: %clangxx -Wall -Werror -O2 %t.cpp -o %t && %t
// RUN: %clangxx -Wall -Werror -O2 -DOTHER %t.cpp -o %t && %t
#include "test.h"
#include <string>

static int depth;
struct Lock {
  Lock() { ++depth; }
  ~Lock() { --depth; }
};

#ifdef OTHER
typedef const double &argument;
#define LOCK() Lock lock
#define CONSTANT constexpr
#define IS_OTHER 1
#else
typedef double argument;
#define LOCK() (void)0
#define CONSTANT
#define IS_OTHER 0
#endif

static double global = 1;

static double aliased(argument x) {
  {
#pragma STDC FENV_ACCESS ON
    global = 4;
    return x / 2;
  }
}

static std::string locked(double x) {
  {
#pragma STDC FENV_ACCESS ON
    LOCK();
    if (x / 2 > 0)
      return std::to_string(depth);
  }
  return "";
}

static double constant(double x) {
  CONSTANT double k = 2;
  {
#pragma STDC FENV_ACCESS ON
    return x / k;
  }
}

int main() {
  EXPECT(aliased(global) == (IS_OTHER ? 2 : 0.5));
  EXPECT(locked(1) == (IS_OTHER ? "1" : "0") && constant(1) == 0.5);
}
