// A compiler also learns that two numbers are equal by way of memory, loops and other files.
// RUN: %check %s
// RUN: fenv-outline --launch %clang -O2 -flto -DLIBRARY -c %s -o %t.library.o
// RUN: fenv-outline --launch %clang -O2 -flto -DCLIENT -c %s -o %t.client.o
// RUN: %clang -O2 -flto %t.library.o %t.client.o -lm -o %t && %t
#include "test.h"
#include <math.h>
#include <string.h>
#pragma STDC FENV_ACCESS ON

#define CASE static __attribute__((noinline)) double
double less_two(double x);
double two(void);

#ifndef CLIENT
double less_two(double x) { return x - 2.0; }
double two(void) { return 2.0; }
#endif

#ifndef LIBRARY
static double first = 2.0, second = 2.0, zeros[2];
double global;
struct handle {
  double *place;
};

static double read_global(void) { return global - 3.0; }
static double callback(double a, double b) { return a - b; }
static double half(void) { return 0.5; }
static double apply(double (*function)(double, double)) { return function(1.0, 1.0); }
static double ask(double (*function)(void)) { return function() - 0.5; }

CASE never_written(void) { return first - second; }
CASE never_set(void) { return zeros[0] - zeros[1]; }
CASE stored_for_callee(void) { return global = 3.0, read_global(); }
CASE through_pointers(void) { return signbit(apply(callback)) ? ask(half) : 1; }
CASE from_other_file(void) { return two() - 2.0; }
CASE in_other_file(void) { return less_two(2.0); }
CASE by_handle(double x) {
  struct handle handle = {&x};
  *handle.place = 4.0;
  return x - 4.0;
}
CASE by_name(double x) {
  const double *place = &x;
  x = 4.0;
  return *place - 4.0;
}
CASE copied(double x) {
  double y = 2.0;
  memcpy(&x, &y, sizeof x);
  return x - 2.0;
}
CASE allocated(void) {
  double *pair = calloc(2, sizeof *pair);
  double difference = pair[0] - pair[1];
  free(pair);
  return difference;
}
CASE carried(double x) {
  double difference = x;
  for (int i = 0; i < 2; i++) {
    difference = x - 4.0;
    x = 4.0;
  }
  return difference;
}

int main(void) {
  double x = opaque(7);
  fesetround(FE_DOWNWARD);
  EXPECT(signbit(never_written()) && signbit(never_set()) && signbit(stored_for_callee()));
  EXPECT(signbit(through_pointers()) && signbit(from_other_file()) && signbit(in_other_file()));
  EXPECT(signbit(by_handle(x)) && signbit(by_name(x)) && signbit(copied(x)));
  EXPECT(signbit(allocated()) && signbit(carried(x)));
}
#endif
