// A returned object is built once, in its place, before the block's own objects are destroyed.
// RUN: %check %s
#include "test.h"
#include <memory>
#include <string>

static std::string trace;
struct Traced {
  Traced(char name, double start) : tag(name), value(start) { trace += tag; }
  Traced(const Traced &other) : tag('c'), value(other.value) { trace += tag; }
  Traced(Traced &&other) : tag('m'), value(other.value) { trace += tag; }
  ~Traced() { trace += char(tag - 32); }
  char tag;
  double value;
};

static Traced in_place(double x) {
  Traced result('r', x);
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    Traced divisor('d', 4);
    result.value /= divisor.value;
    return result;
  }
}

static Traced moved(Traced number) {
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    Traced divisor('d', 4);
    number.value /= divisor.value;
    return number;
  }
}

static Traced sometimes(double x) {
  Traced other('o', 1);
  {
#pragma STDC FENV_ACCESS ON
    Traced divisor('d', 4);
    if (x > 0)
      return Traced('e', x / divisor.value);
  }
  FREED();
  return Traced('l', x * other.value);
}

template <typename T> static T dependent(T x, T limit) {
  if (limit > 0) {
#pragma STDC FENV_ACCESS ON
    if (x > limit)
      return x / 4;
  }
  FREED();
  return x * 2;
}

template <typename T> static T in_a_loop(T x) {
  for (int i = 0; i < 9; i++) {
    FREED();
    {
#pragma STDC FENV_ACCESS ON
      if (x > 4)
        return x / 2;
    }
    x = x * 2;
  }
  return x;
}

template <typename T> static auto discarded(T x) {
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    if constexpr (sizeof(T) == sizeof(double))
      return std::make_unique<T>(x / 4).release() + 0;
  }
  if constexpr (sizeof(T) != sizeof(double))
    return x;
}

static std::unique_ptr<double> owner(double x) {
  auto result = std::make_unique<double>(x);
  for (int i = 0; i < 3; i++) {
    FREED();
    {
#pragma STDC FENV_ACCESS ON
      *result /= 2;
      if (*result < 1)
        return result;
    }
  }
  return nullptr;
}

static void show(const Traced &result) {
  printf("%g %s\n", result.value, trace.c_str());
}
#define SHOW(call) (trace.clear(), show(call))

int main() {
  SHOW(in_place(2));
  // OUT: 0.5 rdD
  SHOW(moved(Traced('a', 2)));
  // OUT: 0.5 admD
  SHOW(sometimes(2));
  // OUT: 0.5 odeDO
  SHOW(sometimes(-2));
  // OUT: -2 odDlO
  EXPECT(dependent(8.0, 1.0) == 2 && dependent(1.0F, 2.0F) == 2);
  EXPECT(*std::unique_ptr<double>(discarded(2.0)) == 0.5 && discarded('x') == 'x');
  EXPECT(in_a_loop(3.0) == 3);
  EXPECT(*owner(3) == 0.75 && !owner(100));
}
