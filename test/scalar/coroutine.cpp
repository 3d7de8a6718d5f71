// In a coroutine GCC 12 crashes on a fast path and warns of a vector loop, so it gets neither.
// RUN: %check --no-force %s
#include "test.h"
#include <coroutine>

struct Task {
  struct promise_type {
    Task get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};

#define PAUSE co_await std::suspend_never()

static Task upper_thirds(double *x, int n, double *third) {
#pragma STDC FENV_ACCESS ON
  feclearexcept(FE_OVERFLOW);
  fesetround(FE_UPWARD);
  *third = *third / 3;
  fesetround(FE_TONEAREST);
  PAUSE;
  for (int i = 0; i < n; i++) {
    fesetround(FE_UPWARD);
    x[i] = x[i] > 0 ? x[i] / 3 : 0;
    fesetround(FE_TONEAREST);
  }
}

int main() {
  double x[80], third = opaque(1);
  for (double &element : x)
    element = third;
  upper_thirds(x, 80, &third);
  EXPECT(third == 0x1.5555555555556p-2 && x[0] == third && x[79] == third);
}
