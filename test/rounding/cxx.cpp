// Destructors, handlers and overloaded operators see the dynamic mode.
// RUN: %check --no-force %s -- -Wl,--wrap=fesetround -Wno-unused-command-line-argument
#include "round.h"
#include <cmath>
#include <vector>

static volatile int switches;
extern "C" int __real_fesetround(int mode);
extern "C" int __wrap_fesetround(int mode) {
  switches = switches + 1;
  return __real_fesetround(mode);
}

struct Witness {
  ~Witness() { IS_NEAREST(); }
};
static double refuse(double x) {
  if (x > 0)
    throw x;
  return x;
}

#pragma STDC FENV_ROUND FE_UPWARD
namespace scaled {
constexpr double third = 1.0 / 3;
static double ninth = third / 1;

static double thrown(double one) {
  double r = 0;
  try {
    Witness witness;
    r = one / 3;
    r = refuse(r) / 3;
  } catch (double value) {
    IS_NEAREST();
    return value;
  }
  return r;
}

static void divide(std::vector<double> &v, std::vector<double> &w) {
  for (std::size_t i = 0; i < v.size(); i++)
    v[i] /= 3;
  for (double &x : w)
    x = std::sqrt(x) / 3;
}

struct Box {
  double value;
  double part() const {
    auto divide = [this](int by) { return value / by; };
    return divide(3);
  }
};
} // namespace scaled
#pragma STDC FENV_ROUND FE_DYNAMIC

int main() {
  using namespace scaled;
  EXPECT(third == UP && ninth == UP && thrown(opaque(1)) == UP && Box{opaque(1)}.part() == UP);
  std::vector<double> v(50, opaque(1)), w = v;
  switches = 0;
  divide(v, w);
  EXPECT(v[49] == UP && w[49] == UP && switches == 2);
  IS_NEAREST();
}
