// What runs unwritten for a base or a member that is a template's parameter is strict.
// RUN: %check %s -- -std=c++17
#include "test.h"

static double input;

struct Deep {
  double low = -(-input * 0.3);
};
struct Held {
  double low = -(-input * 0.3);
};
template <class T> struct Mixin : T {};
template <class T> struct Outer : Mixin<T> {};
template <class T> struct Holder {
  T held;
};
template <class T> struct Keeper : Holder<T> {};
template <int N> struct Count : Count<N - 1> {};
template <> struct Count<0> {
  double low = -(-input * 0.3);
};

static double last;
struct Noisy {
  Noisy() = default;
  Noisy(const Noisy &) { last = -(-input * 0.3); }
};
struct Caught {
  Caught() = default;
  Caught(const Caught &) { last = -(-input * 0.3); }
};
template <class Base> struct Copying : Base {
  Copying() = default;
  Copying(const Copying &other) : Base(other) {}
};
struct Final {
  ~Final() { last = -(-input * 0.3); }
};

#pragma STDC FENV_ACCESS ON
int main() {
  input = opaque(0.1);
  fesetround(FE_DOWNWARD);
  const double product = input * 0.3;
  fesetround(FE_UPWARD);
  EXPECT(Outer<Deep>().low == product && Keeper<Held>().held.low == product);
  EXPECT(Count<2>().low == product);
  Mixin<Noisy> original;
  [[maybe_unused]] Mixin<Noisy> copy = original;
  EXPECT(last == product);
  last = 0;
  Copying<Caught> captured;
  [captured] { (void)captured; }();
  EXPECT(last == product);
  last = 0;
  {
    struct {
      Mixin<Final> all[2];
    } ends;
  }
  EXPECT(last == product);
}
