// Only the values that enter and leave a run of operations get fences.
// RUN: %check %s
#include "test.h"
#pragma STDC FENV_ACCESS ON

static double square_plus(const double *p, double c) {
  static const double k[] = {0.5, 3};
  double t = *p * k[0];
  double u = t * t + k[1];
  return u + c;
}
// TEXT:      double t = FENV_FENCE(*p) * k[0];
// TEXT-NEXT: double u = t * t + k[1];
// TEXT-NEXT: return FENV_FENCE(u + FENV_FENCE(c));

// Neither constant data nor a restrict pointer is touched by a call.
static int merges(const double *restrict p) {
  static const double three = 3;
  fesetround(FE_DOWNWARD);
  double low = *p / three;
  fesetround(FE_UPWARD);
  double high = *p / three;
  fesetround(FE_TONEAREST);
  return low == high;
}

// GCC would make the two conversions as one vector, for the two stores.
static void enclose(float *bounds, double x) {
  fesetround(FE_DOWNWARD);
  float low = x;
  fesetround(FE_UPWARD);
  float high = x;
  fesetround(FE_TONEAREST);
  bounds[0] = low, bounds[1] = high;
}

static int in_one_expression(double a, double b) {
  double low = (fesetround(FE_DOWNWARD), a / b), high = (fesetround(FE_UPWARD), a / b);
  fesetround(FE_TONEAREST);
  return low < high;
}

static int flags_of_unused(double a, double b, int use) {
  feclearexcept(FE_ALL_EXCEPT);
  double q = a / b;
  q = 1;
  int whole = a * 1e300;
  if (use)
    printf("%g %d\n", q, whole);
  return fetestexcept(FE_DIVBYZERO | FE_INVALID);
}

#if defined __clang__ && defined __arm__
#define COMPARES_QUIETLY 1
#else
#define COMPARES_QUIETLY 0
#endif
static int is_negative(double x) { return x < 0; }
// TEXT: return FENV_FENCE_TEST(FENV_FENCE(x) < 0);
void count_equal(double x, double y, int *count) {
  if (__builtin_expect(x == y, 1))
    // TEXT: if (__builtin_expect({{(!!)?}}FENV_FENCE_TEST(
    ++*count;
}

static double minus(double x, double y) { return x - y; }
static double lower_product(double a, double b) { return -(-a * b); }
static double tiny_step(double x) { return x > 0 && x < 0x1p-60 ? 1 + x : 0; }
static double by_negative(double a, double x) { return a - x * -0.1; }

static int steps(void) {
  double x[2] = {0x1p53, 0x1p53};
  int i = 0;
  fesetround(FE_UPWARD);
  double old = x[i++]++;
  ++x[1];
  fesetround(FE_TONEAREST);
  return old == 0x1p53 && x[0] == 0x1p53 + 2 && x[1] == x[0] && i == 1;
}

int main(void) {
  double one = opaque(1);
  float bounds[2];
  EXPECT(square_plus(&one, 1) == 4.25);
  EXPECT(!merges(&one) && in_one_expression(1, 3) && steps());
  enclose(bounds, 0.1);
  EXPECT(bounds[0] < bounds[1]);
  EXPECT(flags_of_unused(1, 0, 0) == (FE_DIVBYZERO | FE_INVALID));
  feclearexcept(FE_ALL_EXCEPT);
  is_negative(__builtin_nan(""));
  EXPECT(fetestexcept(FE_INVALID) || COMPARES_QUIETLY);
  fesetround(FE_DOWNWARD);
  EXPECT(__builtin_signbit(minus(opaque(0), 0)));
  fesetround(FE_UPWARD);
  EXPECT(lower_product(opaque(0.1), 0.7) < opaque(0.1) * 0.7);
  EXPECT(tiny_step(opaque(0x1p-70)) > 1);
  EXPECT(by_negative(0, opaque(0.7)) < opaque(0.7) * 0.1);
}
