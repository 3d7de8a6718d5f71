// The host's constant is used only as a template argument in the region, and draws no warning.
// RUN: %check %s
#include "test.h"

template <int Mode> static void set_mode() { fesetround(Mode); }

template <class T> static T third(T x) {
  FREED();
  constexpr int modes[] = {FE_UPWARD, FE_TONEAREST};
  {
#pragma STDC FENV_ACCESS ON
    if constexpr (sizeof(T) > 1) {
      set_mode<modes[0]>();
      x /= 3;
      set_mode<modes[1]>();
    }
  }
  return x;
}

int main() { EXPECT(third(opaque(1)) == 0x1.5555555555556p-2); }
