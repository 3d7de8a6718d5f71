// A result is computed while the block's objects are alive, however they are declared.
// RUN: %check %s -- -std=c++17
#include "test.h"
#include <string>

static int depth;
struct Lock {
  Lock() { ++depth; }
  ~Lock() { --depth; }
  int items[1] = {1};
};
struct Holder {
  const Lock &lock;
};

static std::string state() {
  return std::to_string(depth);
}

static std::string after_label(double x, int k) {
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    switch (k) {
    case 1:
      Lock lock;
      if (x / 3 > 0)
        return state();
    }
  }
  return "";
}

static std::string in_range(double x) {
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    for (int k : Lock().items)
      if (x / k > 0)
        return state();
  }
  return "";
}

static std::string in_aggregate(double x) {
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    [[maybe_unused]] Holder holder{Lock()};
    if (x / 3 > 0)
      return state();
  }
  return "";
}

static std::string through_pointer(double x) {
  const char *text = nullptr;
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    char buffer[32];
    snprintf(buffer, sizeof buffer, "%g", x / 4);
    text = buffer;
    if (x > 0)
      return text;
  }
  return "";
}

// A large result is built in place, so a destructor still reaches it.
struct Totals {
  double of[8];
};
struct Counter {
  Totals &totals;
  ~Counter() { totals.of[0]++; }
};

static Totals counted(double x) {
  Totals totals{};
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    Counter counter{totals};
    totals.of[1] = x / 2;
    return totals;
  }
}

int main() {
  const double x = opaque(1);
  EXPECT(after_label(x, 1) == "1" && in_range(x) == "1" && in_aggregate(x) == "1");
  EXPECT(through_pointer(x) == "0.25" && counted(x).of[0] == 1);
}
