// The init-statements that libclang hides, and the operands of a coroutine.
// RUN: %check --no-force %s -- -std=c++20 -Wno-subobject-linkage -Wno-unknown-warning-option
#include "round.h"
#include <coroutine>

static double switched(double x) {
#pragma STDC FENV_ROUND FE_UPWARD
  switch (double third = x / 3; int(third)) {
  case 0:
    return third;
  default:
    return 0;
  }
}

static double in_helper() {
  double one = 1, zeros[] = {0};
  for (double third = one / 3; double zero : zeros)
    if (zero == 0)
      return third;
  return 0;
}

static double helped() {
#pragma STDC FENV_ACCESS ON
  fesetround(FE_UPWARD);
  double third = in_helper();
  fesetround(FE_TONEAREST);
  return third;
}

struct Values {
  struct promise_type {
    double value;
    Values get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(double x) { return value = x, std::suspend_always(); }
    void return_value(double x) { value = x; }
    void unhandled_exception() {}
  };
  std::coroutine_handle<promise_type> handle;
};

static Values thirds(double x) {
#pragma STDC FENV_ROUND FE_UPWARD
  co_yield x / 3;
  co_return x / 3;
}

int main() {
  EXPECT(switched(opaque(1)) == UP && helped() == UP);
  Values values = thirds(opaque(1));
  for (int i = 0; i < 2; i++) {
    IS_NEAREST();
    EXPECT(values.handle.promise().value == UP);
    i ? values.handle.destroy() : values.handle.resume();
  }
}
