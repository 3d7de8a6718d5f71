// Guards, private members and templates get fast paths too.
// REQUIRES: x86-64
// RUN: %check --no-force %s -- -Wl,--wrap=fesetround -Wno-unused-command-line-argument
#include "test.h"
#include <cfenv>
#pragma STDC FENV_ACCESS ON

static volatile int switches;
extern "C" int __real_fesetround(int mode);
extern "C" int __wrap_fesetround(int mode) { return switches = switches + 1, __real_fesetround(mode); }

struct Rounding {
  const int saved = std::fegetround();
  void set(int mode) { std::fesetround(mode); }
  ~Rounding() { std::fesetround(saved); }
};

template <class T> class Range {
  T lo, hi;

public:
  Range(T low, T high) : lo(low), hi(high) {}
  T width() const { return hi - lo; }

  // SAYS: [[@LINE+2]]:{{.*}} results are corrected by their errors
  Range operator/(T divisor) const {
    Rounding mode;
    mode.set(FE_DOWNWARD);
    const T low = lo / divisor;
    mode.set(FE_UPWARD);
    return Range(low, hi / divisor);
  }
};

int main() {
  EXPECT((Range<double>(1, 1) / 3).width() == 0x1p-54);
  EXPECT((Range<float>(1, 1) / 3).width() == 0x1p-25F);
#ifdef __OPTIMIZE__
  EXPECT(switches == 0);
#endif
  EXPECT((Range<double>(0x1p-1070, 0x1p-1070) / 3).width() == 0x1p-1074);
  EXPECT(switches > 0 && fegetround() == FE_TONEAREST);
}
