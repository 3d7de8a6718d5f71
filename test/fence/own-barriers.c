// A value that passes through a barrier of the program's gets no second fence there.
// RUN: %check %s
// REQUIRES: x86-64
#include "test.h"
#pragma STDC FENV_ACCESS ON

static inline double hide(double x) {
  __asm__ volatile("" : "+x"(x));
  return x;
}

static inline double force(double x) {
  volatile double stored = x;
  return stored;
}

static double by_function(double a, double b) { return hide(hide(a) / force(b)); }
// TEXT: { return hide(hide(a) / force(b)); }

static double by_statement(double a, double b) {
  __asm__ volatile("" : "+x"(a));
  __asm__ volatile("" : "+x"(b) : : "memory");
  double q = a / b;
  __asm__ volatile("" : "+x"(q));
  return q;
}
// TEXT: double q = a / b;

static double by_volatile(double a) {
  volatile double b = 3;
  volatile double q = a / b;
  return q;
}
// TEXT: volatile double q = FENV_FENCE(a) / b;

// An asm that is not volatile may move, and one that only reads hides nothing.
static double no_barrier(double a, double b) {
  __asm__("" : "+x"(a));
  __asm__ volatile("" : : "x"(b));
  return a / b;
}
// TEXT: return FENV_FENCE(FENV_FENCE(a) / FENV_FENCE(b));

int main(void) {
  fesetround(FE_DOWNWARD);
  double low[] = {by_function(1, 3), by_statement(1, 3), by_volatile(1), no_barrier(1, 3)};
  fesetround(FE_UPWARD);
  double high[] = {by_function(1, 3), by_statement(1, 3), by_volatile(1), no_barrier(1, 3)};
  for (int i = 0; i < 4; i++)
    EXPECT(low[i] < high[i]);
}
