// A variable that the host's loops use must not have its address given to the lambda, unless the
// program could tell a copy from it.
// RUN: %check %s -- -Wshadow
#include "test.h"
#include <algorithm>
#include <functional>
#include <type_traits>

struct Gains {
  double low, high;
};

static double copies(double *data, int count, double scale, Gains gains) {
  double total = 0, bound;
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    bound = std::max(scale, gains.low) / count;
    total += bound;
    fesetround(FE_TONEAREST);
  }
  for (int i = 0; i < count; i++)
    total += data[i] * bound;
  return total;
}
// SAYS: by value: count, scale, gains; by value and returned: total; returned: bound
// TEXT: [&, count, scale, gains]() __attribute__((noinline, aligned(64))) {

template <typename T> static T halve(T value, int times) {
  for (int i = 0; i < times; i++) {
    FREED();
    value = value + value;
  }
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_DOWNWARD);
    value = value / 3;
    fesetround(FE_TONEAREST);
  }
  return value;
}
// SAYS: by value and returned: value

static int counted;
struct Number {
  double value;
  Number(double start) : value(start) {}
  Number(const Number &other) : value(other.value) { counted++; }
  Number &operator=(const Number &other) {
    value = other.value;
    counted += 100;
    return *this;
  }
  Number operator+(const Number &other) const { return value + other.value; }
  Number operator/(double divisor) const { return value / divisor; }
};

static void references() {
  double seen = 1, measured = 2, hidden = 3, caught = 4;
  auto peek = [&] { return seen; };
  auto bump = [&target = hidden] { target++; };
  for (int i = 0; i < 2; i++) {
    FREED();
    seen += measured + hidden + caught;
  }
  try {
#pragma STDC FENV_ACCESS ON
    seen = 5;
    EXPECT(peek() == 5);
    static_assert(std::is_same_v<decltype((measured)), double &>);
    bump();
    caught = hidden + measured;
    throw 0;
  } catch (int) {
    EXPECT(caught == 6);
  }
}
// SAYS: by reference: seen (its address may be taken)
// SAYS-SAME: measured (
// SAYS-SAME: caught (a handler may read it)

template <typename T> static T watched(T x) {
  std::reference_wrapper<T> alias = x;
  for (int i = 0; i < 2; i++) {
    FREED();
    x = x + x;
  }
  {
#pragma STDC FENV_ACCESS ON
    x = x / 2;
    return alias.get();
  }
}

int main() {
  EXPECT(watched(1.0) == 2);
  double data[] = {0, 0, 0};
  printf("%a\n", copies(data, 3, opaque(1), {0.5, 2}));
  // OUT: 0x1.5555555555556p-2
  printf("%a\n", halve(float(opaque(1)), 1));
  // OUT: 0x1.555554p-1
  printf("%a\n", halve(Number(opaque(5)), 0).value);
  // OUT: 0x1.aaaaaaaaaaaaap+0
  EXPECT(counted == 101);
  double shared = opaque(5);
  EXPECT(&halve<double &>(shared, 0) == &shared && shared < 5.0 / 3);
  references();
}
