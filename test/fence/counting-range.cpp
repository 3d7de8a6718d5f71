// A range-based for calls more of a range and its iterator than the text shows.
// RUN: %check %s
#include "test.h"

struct Thirds {
  struct Iterator {
    double x;
    int left;
    double operator*() const { return x; }
    void operator++() { x = -(-x / 3), left--; }
    bool operator!=(const Iterator &) const { return left > 0; }
  };
  Iterator begin() const { return {1.0 / 3, 2}; }
  Iterator end() const { return {0, 0}; }
};

template <class T> struct Steps {
  T x;
  int left;
  T operator*() const { return x; }
  void operator++() { x = -(-x / 3), left--; }
  bool operator!=(const Steps &) const { return left > 0; }
  Steps begin() const { return *this; }
  Steps end() const { return *this; }
};

int main() {
#pragma STDC FENV_ACCESS ON
  double seen[4], *next = seen;
  fesetround(FE_UPWARD);
  for (double x : Thirds())
    *next++ = x;
  for (double x : Steps<double>{1, 2})
    *next++ = x;
  EXPECT(seen[0] == 0x1.5555555555556p-2 && seen[1] < seen[0] / 3);
  EXPECT(seen[3] == 0x1.5555555555555p-2);
}
