// Names that no lambda can capture, and names of the function itself.
// RUN: %check %s -- -std=c++17 -pedantic-errors
// RUN: %check %s
#include "test.h"
#include <assert.h>
#include <string.h>
#include <utility>

struct Reading {
  double value;
  unsigned valid : 1;
};

static const char *caller(double, const char *name = __builtin_FUNCTION()) { return name; }

template <typename T> static void named(T x) {
  const char *signature = __PRETTY_FUNCTION__;
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    assert(x / 2 > 0);
    EXPECT(!strcmp(__func__, "named") && !strcmp(__PRETTY_FUNCTION__, signature));
    EXPECT(!strncmp(caller(0.5), "named", 5) && !strcmp(__builtin_FUNCTION(), caller(0)));
  }
}

static void bound() {
  std::pair<double, double> pairs[] = {{1, 4}};
  auto [value, valid] = Reading{1, 0};
  for (auto &[top, bottom] : pairs) {
    FREED();
    {
#pragma STDC FENV_ACCESS ON
      top /= bottom;
      value = top;
      valid = valid - 1;
    }
  }
  EXPECT(pairs[0].first == 0.25 && value == 0.25 && valid == 1);
}

static void punned() {
  union {
    float number;
    unsigned bits;
  };
  number = 4;
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    number /= 2;
  }
  {
#pragma STDC FENV_ACCESS ON
    EXPECT(bits == 0x40000000);
  }
}

int main() {
  named(1.0);
  bound();
  punned();
}
