#ifndef UPPER_H
#define UPPER_H

#include "test.h"

static inline double upper(double a, double b) {
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    a /= b;
    fesetround(FE_TONEAREST);
  }
  return a;
}

static inline const char *upper_file(void) {
  return __FILE__;
}

#endif
