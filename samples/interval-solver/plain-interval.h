// Interval arithmetic as a textbook has it: each bound names its rounding direction.
#ifndef PLAIN_INTERVAL_H
#define PLAIN_INTERVAL_H

#include <fenv.h>

struct Interval {
  double lo, hi;
};

inline double least(double a, double b) {
  return a < b ? a : b;
}
inline double most(double a, double b) {
  return a > b ? a : b;
}

inline Interval operator+(Interval a, Interval b) {
  Interval sum;
  {
#pragma STDC FENV_ROUND FE_DOWNWARD
    sum.lo = a.lo + b.lo;
  }
  {
#pragma STDC FENV_ROUND FE_UPWARD
    sum.hi = a.hi + b.hi;
  }
  return sum;
}

inline Interval operator-(Interval a, Interval b) {
  return a + Interval{-b.hi, -b.lo};
}

inline Interval operator*(Interval a, Interval b) {
  Interval product;
  {
#pragma STDC FENV_ROUND FE_DOWNWARD
    product.lo = least(least(a.lo * b.lo, a.lo * b.hi), least(a.hi * b.lo, a.hi * b.hi));
  }
  {
#pragma STDC FENV_ROUND FE_UPWARD
    product.hi = most(most(a.lo * b.lo, a.lo * b.hi), most(a.hi * b.lo, a.hi * b.hi));
  }
  return product;
}

// The divisor must not hold zero.
inline Interval operator/(Interval a, Interval b) {
  Interval inverse;
  {
#pragma STDC FENV_ROUND FE_DOWNWARD
    inverse.lo = 1 / b.hi;
  }
  {
#pragma STDC FENV_ROUND FE_UPWARD
    inverse.hi = 1 / b.lo;
  }
  return a * inverse;
}

#endif
