// -frounding-math counts as a pragma, and GCC then merges nothing across a change of the mode.
// RUN: %gcc -DSETTER -c %s -o %t.o
// RUN: fenv-outline --launch %gcc -O2 -frounding-math -Wall -Werror %s %t.o -lm -o %t 2>&1 | count 0
// RUN: %t
// RUN: fenv-outline --launch %clang -O2 -ffp-model=strict %s %t.o -lm -o %t && %t
// RUN: %gcc -O2 -frounding-math %s %t.o -lm -o %t && not %t
//
// Code in which the mode is fixed gets no fences.
// RUN: fenv-outline --compiler %gcc %s -- -frounding-math | FileCheck %s
// RUN: fenv-outline --compiler %gcc --check %s -- -frounding-math -fno-rounding-math
#include <fenv.h>
void set_mode(int mode);
int swap_mode(int mode);

#ifdef SETTER
void set_mode(int mode) { fesetround(mode); }
int swap_mode(int mode) {
  int old = fegetround();
  return fesetround(mode), old;
}
#else
volatile double three = 3;

static int seen(double n) {
  fesetround(FE_DOWNWARD);
  double low = 1 / n;
  fesetround(FE_UPWARD);
  double high = 1 / n;
  fesetround(FE_TONEAREST);
  return low < high;
}

static int unseen(double n) {
  set_mode(FE_DOWNWARD);
  double low = 1 / n;
  set_mode(FE_UPWARD);
  double high = 1 / n;
  set_mode(FE_TONEAREST);
  return low < high;
}

static int swapped(double n) {
  int old = swap_mode(FE_UPWARD);
  double high = 1 / n;
  swap_mode(old);
  return 1 / n < high;
}

static void set(int mode) { set_mode(mode); }
static int each(double n, int count) {
  static const int modes[] = {FE_DOWNWARD, FE_UPWARD, FE_TONEAREST};
  double all[3] = {0};
  for (int i = 0; i < count; i++) {
    set(modes[i]);
    all[i] = 1 / n;
  }
  return all[0] < all[1];
}

static double inverse(double n) { return 1 / n; }
static double tenth(void) { return 1.0 / 10; }
static int helped(double n) {
  fesetround(FE_DOWNWARD);
  double low = inverse(n), least = tenth();
  fesetround(FE_UPWARD);
  double high = inverse(n), most = tenth();
  fesetround(FE_TONEAREST);
  return low < high && least < most;
}

static int invariant(double n, int count) {
  double low[3] = {0}, high[3] = {0};
  fesetround(FE_DOWNWARD);
  for (int i = 0; i < count; i++)
    low[i] = 1 / n;
  fesetround(FE_UPWARD);
  for (int i = 0; i < count; i++)
    high[i] = 1 / n;
  fesetround(FE_TONEAREST);
  return low[1] < high[1];
}

static int last(const double *x, int count) {
  double high = 0;
  fesetround(FE_UPWARD);
  for (int i = 0; i < count; i++)
    high = x[i] / 3;
  fesetround(FE_TONEAREST);
  return count > 1 && high > x[0] / 3;
}

static int pointed(double (*function)(double), double n) {
  fesetround(FE_DOWNWARD);
  double low = function(n);
  fesetround(FE_UPWARD);
  double high = function(n);
  fesetround(FE_TONEAREST);
  return low < high;
}

// CHECK: {{^}}    y[i] = y[i] * step + 1;
void scale(double *y, int n) {
  fesetround(FE_UPWARD);
  double step = 1.0 / n;
  for (int i = 0; i < n; i++)
    y[i] = y[i] * step + 1;
  fesetround(FE_TONEAREST);
}

// CHECK: {{^}}double plain(double a) { return a / 3; }
double plain(double a) { return a / 3; }

int main(void) {
  return !(seen(three) && unseen(three) && helped(three) && invariant(three, (int)three) &&
           swapped(three) && each(three, (int)three) && pointed(inverse, three) &&
           last((double[]){1, 1, three - 2}, (int)three));
}
#endif
