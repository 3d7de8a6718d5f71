// A local structure whose destructor restores the mode frees its host, early returns and all.
// RUN: %check %s -- -std=c++20
#include "test.h"

#define HOST(name, ...)                                                                            \
  __attribute__((noinline)) static double name(double a, double b) {                               \
    FREED();                                                                                       \
    {                                                                                              \
      _Pragma("STDC FENV_ACCESS ON") __VA_ARGS__;                                                  \
      fesetround(FE_UPWARD);                                                                       \
      if (a < 0)                                                                                   \
        return a / b;                                                                              \
      a /= b;                                                                                      \
    }                                                                                              \
    return a;                                                                                      \
  }

HOST(listed, struct R { int mode; ~R() { fesetround(mode); } } r{fegetround()})
HOST(designated, struct R { int mode; ~R() { fesetround(mode); } } r = {.mode = fegetround()})
HOST(defaulted, struct R { int mode = fegetround(); ~R() { fesetround(mode); } } r)
HOST(empty, struct R { int n, mode{fegetround()}; ~R() { fesetround(mode); } } r{})

int main() {
  double (*const hosts[])(double, double) = {listed, designated, defaulted, empty};
  for (auto host : hosts)
    printf("%a %a %d\n", host(opaque(1), opaque(3)), host(opaque(-1), opaque(10)),
           fegetround() == FE_TONEAREST);
}
// OUT-COUNT-4: 0x1.5555555555556p-2 -0x1.9999999999999p-4 1
