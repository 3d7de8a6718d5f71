// A result's type is repeated as it was written, and one that was deduced is not written out.
// RUN: cp %s %t.cpp && %fenv-outline --force -i %t.cpp 2>&1 | count 0
// RUN: grep -v '^//' %t.cpp | FileCheck %s
// RUN: %clangxx -O2 %t.cpp -o %t && %t
// RUN: %clangxx -O2 -DOTHER %t.cpp -o %t && %t
// RUN: %gxx -O2 -DOTHER %t.cpp -o %t && %t
#include "test.h"
#include <array>

#ifdef OTHER
#define REAL double
#define COUNT 3
#else
#define REAL float
#define COUNT 2
#endif
#define API

template <class T> struct Box {
  static REAL third(T x);
};

// CHECK: -> REAL {
template <class T> API inline REAL Box<T>::third(T x) {
  {
#pragma STDC FENV_ACCESS ON
    return x / 3;
  }
}

// CHECK: stored<std::array<REAL, COUNT>> fenv_value
static auto pair(REAL x) -> std::array<REAL, COUNT> {
  {
#pragma STDC FENV_ACCESS ON
    if (x > 0)
      return {{x / 3}};
  }
  return {};
}

static auto deduced(REAL x) {
  {
#pragma STDC FENV_ACCESS ON
    if (x > 0)
      return x / 3;
  }
  return x;
}

int main() {
  const REAL third = REAL(1) / 3;
  EXPECT(Box<REAL>::third(1) == third && pair(1)[0] == third && deduced(1) == third);
}
