// Lambdas with captures, generic lambdas, function objects and functions as the body of a loop.
// RUN: %check %s
#include "test.h"
#include <algorithm>
#include <vector>
#pragma STDC FENV_ACCESS ON

enum { N = 99 };
using Numbers = std::vector<double>;

struct Scale {
  double by;
  double operator()(double x) const { return x / by; }
  int operator()(int) const { return 0; }
};
struct Running {
  double sum;
  double operator()(double x) { return sum += x / 3; }
};
namespace thirds {
double unit = 3;
}
namespace halves {
double unit = 2;
}
static double third(double x) { return x / 3; }

static void expect_all(Numbers &all, double value) {
  EXPECT(std::count(all.begin(), all.end(), value) == N);
  all.assign(N, 0);
}

static void followed(const Numbers &x, Numbers &out, double by, double expected) {
  auto at = [&](std::size_t k) { return x[k] / by; };
  for (std::size_t i = 0; i < x.size(); i++)
    out[i] = at(i);
  expect_all(out, expected);
  const auto divided = [by](auto y) { return y / by; };
  std::transform(x.begin(), x.end(), out.begin(), divided);
  expect_all(out, expected);
  std::transform(x.begin(), x.end(), out.begin(), [=](const auto &y) { return divided(y); });
  expect_all(out, expected);
  std::transform(x.begin(), x.end(), out.begin(), Scale{by});
  expect_all(out, expected);
  std::transform(x.begin(), x.end(), out.begin(), third);
  expect_all(out, expected);
}
// SAYS-COUNT-2: loop vectorised
// SAYS: loop not vectorised: its lambda is not a plain one
// SAYS-COUNT-2: loop vectorised

static void declined(const Numbers &x, Numbers &out, double by, double expected) {
  auto copied = [by](double y) { return y / by; };
  by = 7;
  std::transform(x.begin(), x.end(), out.begin(), copied);
  expect_all(out, expected);
  double three = 3;
  auto hidden = [&](double y) { return y / three; };
  {
    double three = by;
    std::transform(x.begin(), x.end(), out.begin(), hidden);
    EXPECT(three == 7);
  }
  expect_all(out, expected);
  namespace units = thirds;
  auto qualified = [](double y) { return y / units::unit; };
  {
    namespace units = halves;
    std::transform(x.begin(), x.end(), out.begin(), qualified);
  }
  expect_all(out, expected);
  double last = 0;
  auto shifted = [&](double y) { return last += y; };
  for (int i = 0; i < N; i++)
    out[i] = shifted(x[i]) / by;
  EXPECT(last == N);
  std::transform(x.begin(), x.end(), out.begin(), Running{0});
  EXPECT(out[N - 1] > 32);
}
// SAYS: not vectorised: in 'operator()', it cannot follow 'by'
// SAYS: not vectorised: in 'operator()', it cannot follow 'three'
// SAYS: not vectorised: in 'operator()', it cannot follow 'unit'
// SAYS: not vectorised: in 'operator()', it cannot follow 'last'
// SAYS: not vectorised: its function object has effects, or a state that changes

int main() {
  Numbers x(N, opaque(1)), out(N);
  fesetround(FE_UPWARD);
  followed(x, out, opaque(3), 0x1.5555555555556p-2);
  declined(x, out, opaque(3), 0x1.5555555555556p-2);
}
