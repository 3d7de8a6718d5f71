// Default initializers are strict however their members are declared and their objects are made.
// RUN: %check %s -- -std=c++17
#include "test.h"
#include <array>
#include <memory>

struct Listed {
  double one = 1, third = one / 3;
};
struct Nested {
  struct {
    double third = 1.0 / 3;
  } in;
  union {
    double chosen = 1.0 / 3;
    long bits;
  };
};
struct Element {
  double third = 1.0 / 3;
};
struct Holder {
  std::array<Element, 2> elements;
};
#define DEFINE(name) struct name { double third = 1.0 / 3; }
DEFINE(Owned);

struct Placed {
  static void *operator new(size_t, double *place) { return *place = 1.0 / 3, place + 1; }
};

int main() {
#pragma STDC FENV_ACCESS ON
  const double up = 0x1.5555555555556p-2;
  fesetround(FE_UPWARD);
  Listed listed;
  Nested nested;
  Holder holder;
  double owned = std::make_unique<Owned>()->third;
  double room[2];
  new (room) Placed;
  EXPECT(room[0] == up);
  EXPECT(listed.third == up && nested.in.third == up && nested.chosen == up);
  EXPECT(holder.elements[1].third == up && owned == up);
}
