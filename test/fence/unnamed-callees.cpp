// What strict code runs without naming it is strict too.
// RUN: %check %s -- -std=c++20
#include "test.h"
#include <coroutine>
#include <memory>
#include <tuple>

#define DOWN(a) (-(-(a) * (a)))
static double last;

struct Bound {
  double value;
  template <std::size_t> double get() const { return DOWN(value); }
};
template <> struct std::tuple_size<Bound> : std::integral_constant<std::size_t, 1> {};
template <> struct std::tuple_element<0, Bound> { using type = double; };

struct Deleted {
  double value;
  ~Deleted() { last = DOWN(value); }
};

struct Owned {
  double value;
  ~Owned() { last = DOWN(value); }
};

struct Deleter {
  void operator()(double *value) const { last = DOWN(*value); }
};

struct Copied {
  double value;
  explicit Copied(double first) : value(first) {}
  Copied(const Copied &other) : value(DOWN(other.value)) {}
};

struct Awaited {
  double value;
  bool await_ready() { return true; }
  void await_suspend(std::coroutine_handle<>) {}
  double await_resume() { return DOWN(value); }
};

struct Task {
  struct promise_type {
    Task get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_value(double value) { last = DOWN(value); }
    void unhandled_exception() {}
  };
};

static double by_reference(double a) { return DOWN(a); }
static double by_default(double a) { return DOWN(a); }
struct Methods {
  double (*member)(double) = by_default;
  double method(double a) const { return DOWN(a); }
};
double (&reference)(double) = by_reference;
double (*const converted)(double) = [](double a) { return DOWN(a); };
constexpr auto method = &Methods::method;

#pragma STDC FENV_ACCESS ON

static void expect_below(double &value) {
  EXPECT(value == 0x1.47ae147ae147bp-7);
  value = 0;
}

static Task coroutine(double tenth) {
  double awaited = co_await Awaited{tenth};
  expect_below(awaited);
  co_return tenth;
}

int main() {
  double tenth = opaque(0.1);
  fesetround(FE_UPWARD);
  auto [bound] = Bound{tenth};
  expect_below(bound);
  delete new Deleted{tenth};
  expect_below(last);
  { std::unique_ptr<Owned> owner(new Owned{tenth}); }
  expect_below(last);
  { std::unique_ptr<double, Deleter> owner(&tenth); }
  expect_below(last);
  Copied copied(tenth);
  last = [copied] { return copied.value; }();
  expect_below(last);
  expect_below(last = reference(tenth));
  expect_below(last = converted(tenth));
  expect_below(last = (Methods{}.*method)(tenth));
  expect_below(last = Methods{}.member(tenth));
  coroutine(tenth);
  expect_below(last);
}
