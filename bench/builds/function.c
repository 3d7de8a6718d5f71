/* Has the shape of a correctly rounded function: a table, a quick polynomial with a test of its
 * error, and a slower one in double-double arithmetic. Its values mean nothing. */
#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#pragma STDC FENV_ACCESS ON

typedef struct {
  double high, low;
} Pair;

static const Pair table[] = {TABLE};

static inline Pair sum(double a, double b) {
  double high = a + b;
  double part = high - a;
  return (Pair){high, (a - (high - part)) + (b - part)};
}

static inline Pair add(Pair a, Pair b) {
  Pair result = sum(a.high, b.high);
  return sum(result.high, result.low + (a.low + b.low));
}

static inline Pair multiply(Pair a, Pair b) {
  double high = a.high * b.high;
  return sum(high, fma(a.high, b.high, -high) + (a.high * b.low + a.low * b.high));
}

static Pair polynomial(Pair x, const Pair *coefficients, int count) {
  Pair value = coefficients[count - 1];
  for (int i = count - 2; i >= 0; i--)
    value = add(multiply(value, x), coefficients[i]);
  return value;
}

static double accurate(double reduced, int index, int exponent) {
  Pair value = multiply(polynomial((Pair){reduced, 0}, table, 12), table[index]);
  value = add(value, polynomial(multiply(value, value), table + 12, 6));
  if (exponent < -1022 && fegetround() != FE_TONEAREST)
    feraiseexcept(FE_UNDERFLOW);
  return ldexp(value.high + value.low, exponent);
}

double FUNCTION(double x) {
  uint64_t bits;
  memcpy(&bits, &x, sizeof bits);
  if ((bits >> 52 & 0x7ff) == 0x7ff)
    return x + x;
  if (x > 709) {
    errno = ERANGE;
    return 0x1p1023 * x;
  }
  double steps = nearbyint(x * 0x1.71547652b82fep6);
  double reduced = fma(steps, -0x1.62e42fefa39efp-7, x);
  int index = (int)steps & 63, exponent = (int)steps >> 6;
  double square = reduced * reduced;
  double tail = (table[0].high + reduced * table[1].high) +
                square * (table[2].high + reduced * table[3].high + square * table[4].high);
  Pair value = multiply(table[index], sum(1, reduced + square * tail));
  double upper = value.high + (value.low + 0x1p-66), lower = value.high + (value.low - 0x1p-66);
  return upper == lower ? ldexp(upper, exponent) : accurate(reduced, index, exponent);
}
