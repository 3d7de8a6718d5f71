// In C++11 a lambda in a template shows no type for its result.
// RUN: %check %s -- -std=c++11 -pedantic-errors
#include "test.h"

template <class T> static int count_large(T a, T b) {
  int large = 0, small = 0;
  auto note = [&](double x) {
    FREED();
    {
#pragma STDC FENV_ACCESS ON
      if (x / 3 > 1)
        return void(++large);
    }
    small++;
  };
  note(a);
  note(b);
  return large * 10 + small;
}

int main() { EXPECT(count_large(opaque(1), opaque(4)) == 11); }
