// Operations that have no text of their own: tests for truth, the conversions of a range-based for
// and of a template's arguments, and the default initializers of members.
// RUN: %check %s
// RUN: %check --compiler=%gxx --only=gcc %s
#include "test.h"
#include <limits>

#pragma STDC FENV_ACCESS OFF

struct Defaults {
  double third = 1.0 / 3;
};

#pragma STDC FENV_ACCESS ON

static bool signals(double x, int way) {
  if (x)
    way++;
  feclearexcept(FE_ALL_EXCEPT);
  int unused = 0;
  if (way == 1)
    unused = x ? 1 : 2;
  else if (!x)
    unused = 3;
  (void)unused;
  return fetestexcept(FE_INVALID);
}
// TEXT: else if (!FENV_FENCE_TEST(FENV_FENCE(x) != 0))

template <class T> bool instance_signals(T x) {
  feclearexcept(FE_ALL_EXCEPT);
  if (x) {
  }
  return fetestexcept(FE_INVALID);
}

static int declared_signals(double x) {
  int count = 0;
  if (double y = x)
    count = y != 1;
  feclearexcept(FE_ALL_EXCEPT);
  if (double y = x)
    count += sizeof y;
  return fetestexcept(FE_INVALID) ? count : 0;
}

struct Wide {
  operator double() const { return 0.1; }
};

static float odd_forms() {
  const Wide all[1] = {};
  float last = 0;
  fesetround(FE_DOWNWARD);
  for (float x : all)
    last = x;
  fesetround(FE_TONEAREST);
  for (double left = 1; double next = left;)
    left = next - 1;
  delete[] new Defaults[2];
  return last;
}

static float last_of_range() {
  const double wide[] = {0.3, 0.1};
  float last = 0;
  fesetround(FE_DOWNWARD);
  for (const float &x : wide) {
    last = x;
  }
  fesetround(FE_TONEAREST);
  return last;
}

template <class T> T last_of_instance() {
  const double wide[] = {0.3, 0.1};
  T last = 0;
  fesetround(FE_DOWNWARD);
  for (T x : wide)
    last = x;
  fesetround(FE_TONEAREST);
  return last;
}

template <class T> void store(T value, T *place) { *place = value; }

template <class T> T passed(double wide) {
  T narrow;
  fesetround(FE_DOWNWARD);
  store<T>(wide, &narrow);
  fesetround(FE_TONEAREST);
  return narrow;
}

int main() {
  volatile double signalling = std::numeric_limits<double>::signaling_NaN();
  EXPECT(signals(signalling, 0) && signals(signalling, 1));
  EXPECT(declared_signals(signalling));
  EXPECT(instance_signals(signalling) && !instance_signals(&signalling));
  EXPECT(odd_forms() == 0x1.999998p-4f);
  EXPECT(last_of_range() == 0x1.999998p-4f);
  EXPECT(last_of_instance<float>() == 0x1.999998p-4f && last_of_instance<double>() == 0.1);
  EXPECT(passed<float>(0.1) == 0x1.999998p-4f && passed<double>(0.1) == 0.1);
  fesetround(FE_UPWARD);
  Defaults defaults;
  fesetround(FE_TONEAREST);
  EXPECT(defaults.third == 0x1.5555555555556p-2);
}
