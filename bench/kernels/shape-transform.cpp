// A gain with clipping, through a standard algorithm.
#include "../kernel.h"

#include <algorithm>
#pragma STDC FENV_ACCESS ON

double kernel(Arrays *s, int n) {
  const float gain = s->v[0];
  std::transform(s->u, s->u + n, s->w,
                 [gain](float sample) { return std::clamp(sample * gain - 1.0f, -0.25f, 0.25f); });
  return s->w[0];
}
