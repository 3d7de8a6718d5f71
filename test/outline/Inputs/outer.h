#pragma once
#include "upper.h"

static inline double upper_third(double a) {
  return upper(a, 3);
}
