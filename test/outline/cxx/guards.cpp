// A guard that lives inside the block restores the mode, however it keeps the old one.
// RUN: %check %s
#include "test.h"
#include <cfenv>

struct Listed {
  explicit Listed(int mode) : saved{std::fegetround()} { std::fesetround(mode); }
  ~Listed() { std::fesetround(this->saved); }
  const int saved;
};

struct Defaulted {
  explicit Defaulted(int mode = FE_UPWARD) { fesetround(mode); }
  ~Defaulted() { restore(); }
  void restore() { fesetround(saved); }
  int saved = fegetround();
};

struct Whole {
  Whole() { feholdexcept(&saved), fesetround(FE_UPWARD); }
  ~Whole() { feupdateenv(&saved); }
  fenv_t saved;
};

template <int Mode> struct Fixed : Listed {
  Fixed() : Listed(Mode) {}
};

template <typename Policy> struct Generic {
  Generic() : saved(Policy::get()) { Policy::set(FE_UPWARD); }
  ~Generic() { Policy::set(saved); }
  int saved;
};

struct Standard {
  static int get() { return fegetround(); }
  static void set(int mode) { fesetround(mode); }
};

struct Holder {
  Listed guard;
  Holder() : guard(FE_UPWARD) {}
};

template <typename F> struct Finally {
  explicit Finally(F given) : action(given) {}
  ~Finally() { action(); }
  F action;
};

#define THIRD(name, ...)                                                                           \
  static double name(double x) {                                                                   \
    FREED();                                                                                       \
    {                                                                                              \
      _Pragma("STDC FENV_ACCESS ON") __VA_ARGS__;                                                  \
      return x / 3;                                                                                \
    }                                                                                              \
  }

THIRD(listed, Listed down(FE_DOWNWARD); Listed up(FE_UPWARD))
THIRD(defaulted, Defaulted up)
THIRD(whole, Whole up)
THIRD(fixed, Fixed<FE_UPWARD> up)
THIRD(generic, Generic<Standard> up)
THIRD(held, Holder up)
THIRD(extended, const Listed &up __attribute__((unused)) = Listed(FE_UPWARD))
THIRD(scoped, int old = fegetround(); Finally undo([old] { fesetround(old); });
      fesetround(FE_UPWARD))
THIRD(converted, auto up = Listed(FE_UPWARD))

template <typename Policy> static double dependent(double x) {
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    Generic<Policy> up;
    return x / 3;
  }
}

static double by_lambda(double x) {
  auto set = [](int mode) { fesetround(mode); };
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    set(FE_UPWARD);
    x /= 3;
    set(FE_TONEAREST);
  }
  return x;
}

int main() {
  double (*const all[])(double) = {listed, defaulted, whole,     fixed,     generic,
                                   held,   extended,  converted, by_lambda, dependent<Standard>,
                                   scoped};
  for (auto third : all)
    EXPECT(third(opaque(1)) == 0x1.5555555555556p-2 && fegetround() == FE_TONEAREST);
}
