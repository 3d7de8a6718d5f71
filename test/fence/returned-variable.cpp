// A template's returned variable is fenced where it is converted, and not copied where it is an
// object. So is the element of a range-based for that a reference is bound to.
// RUN: %check %s -- -std=c++17
// RUN: %check --compiler=%gxx --only=gcc %s -- -std=c++17
// RUN: %check --only=gcc %s -- -std=c++11
#include "test.h"
#include <string>

struct Down {
  Down() { fesetround(FE_DOWNWARD); }
  ~Down() { fesetround(FE_TONEAREST); }
};

template <class T, class U> T outlined(U x) {
  {
#pragma STDC FENV_ACCESS ON
    Down down;
    U y = x;
    return y;
  }
}

template <class U> float stored(U x, bool returns) {
  {
#pragma STDC FENV_ACCESS ON
    Down down;
    if (returns)
      return x;
  }
  return 0;
}

#pragma STDC FENV_ACCESS ON

struct Pinned {
  Pinned() {}
  Pinned(Pinned &&) : was_moved(true) {}
  explicit operator bool() const { return true; }
  bool was_moved = false;
};

template <class T, class U> T passed(U x) {
  if (x)
    return x;
  return T();
}

template <class T, class U> T guarded(U x) {
  Down down;
  return x;
}

template <class T, class U> T made() {
  U x = U();
  return x;
}

template <class T, class U> T third(U x) { return x / 3; }

template <class T> long double widened(T x) { return (x * x - x); }

template <class T, class U> T last(const U &all, const void **place) {
  T last = 0;
  fesetround(FE_DOWNWARD);
  for (const T &x : all)
    last = x, *place = &x;
  fesetround(FE_TONEAREST);
  return last;
}

int main() {
  double x = opaque(0.1);
  fesetround(FE_UPWARD);
  float up = passed<float>(x), third_up = third<float>(x);
  fesetround(FE_DOWNWARD);
  float down = passed<float>(x), third_down = third<float>(x);
  fesetround(FE_TONEAREST);
  EXPECT(down < up && third_down < third_up && widened(3.0) == 6);
  EXPECT(guarded<float>(x) == down && outlined<float>(x) == down && stored(x, true) == down);
  EXPECT(outlined<std::string>(std::string("a")) == "a");
  Pinned moved = passed<Pinned>(Pinned()), built = made<Pinned, Pinned>();
  float zero = made<float, double>();
  EXPECT(moved.was_moved && !built.was_moved && zero == 0);

  const double wide[] = {0.3, 0.1};
  const void *place;
  EXPECT(last<float>(wide, &place) == down);
  EXPECT(last<double>(wide, &place) == 0.1 && place == wide + 1);
}
