// A co_return in the block ends the host. A block that suspends has to stay.
// RUN: %check --warns %s
#include "test.h"
#include <coroutine>

static double result;
struct Task {
  struct promise_type {
    Task get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    std::suspend_never yield_value(double value) { return result = value, std::suspend_never{}; }
    void return_value(double value) { result += value; }
    void unhandled_exception() {}
  };
};

static Task ends(double x) {
  FREED();
  co_yield 0;
  {
#pragma STDC FENV_ACCESS ON
    const double half = x / 2;
    if (half > 1)
      co_return half / 2;
  }
  co_return -1;
}

static Task suspends(double x) {
  {
    // SAYS: :[[@LINE+1]]:1: warning: {{.*}}cannot suspend{{.*}} [coroutine]
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    co_yield x / 3;
    fesetround(FE_TONEAREST);
  }
  co_return 0;
}

int main() {
  ends(8);
  EXPECT(result == 2);
  ends(1);
  EXPECT(result == -1);
  suspends(opaque(1));
  EXPECT(result == 0x1.5555555555556p-2);
}
