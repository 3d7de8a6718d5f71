// What reads a number or the mode without naming it still finds it as the source has it.
// RUN: %check --no-force %s
#include "test.h"
#include <errno.h>
#include <math.h>
#pragma STDC FENV_ACCESS ON

static const double UP = 0x1.5555555555556p-2;
static double seen;
static void note(double *x) { seen = *x; }

static double argument(double a) {
  double x;
  fesetround(FE_UPWARD);
  fesetround((x = a / 3, FE_TONEAREST));
  return x;
}

static void cleanup(double a) {
  double x __attribute__((cleanup(note))) = 0;
  fesetround(FE_UPWARD);
  x = a / 3;
  fesetround(FE_TONEAREST);
}

static int byte_before(double *x, const unsigned char *bytes) {
  fesetround(FE_UPWARD);
  const int old = bytes[0];
  *x /= 3;
  fesetround(FE_TONEAREST);
  return old;
}

static int errno_before(double *x, const int *error) {
  fesetround(FE_UPWARD);
  const int old = error[0];
  *x = log(*x);
  fesetround(FE_UPWARD);
  *x += 1;
  fesetround(FE_TONEAREST);
  return old;
}

struct Watcher {
  ~Watcher() { seen = fegetround(); }
};

static double copies(Watcher (&all)[3], double a) {
  for (Watcher each : all) {
    fesetround(FE_UPWARD);
    a /= 3;
    fesetround(FE_TONEAREST);
  }
  return a;
}

static thread_local int first_mode = fegetround();

static int initializer(double *x) {
  fesetround(FE_UPWARD);
  const int mode = first_mode;
  *x /= 3;
  fesetround(FE_TONEAREST);
  return mode;
}

int main() {
  Watcher all[3];
  double x = opaque(1);
  EXPECT(argument(x) == UP);
  EXPECT((cleanup(x), seen == UP));
  EXPECT(copies(all, x) > 0 && seen == FE_TONEAREST);
  EXPECT(byte_before(&x, reinterpret_cast<unsigned char *>(&x)) == 0);
  x = opaque(0), errno = 0;
  EXPECT(errno_before(&x, &errno) == 0);
  x = opaque(1);
  EXPECT(initializer(&x) == FE_UPWARD);
}
