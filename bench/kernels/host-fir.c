/* A five-tap filter whose gain is checked for overflow first. */
#include "../kernel.h"

double kernel(Arrays *s, int n) {
  float gain;
  {
#pragma STDC FENV_ACCESS ON
    feclearexcept(FE_OVERFLOW);
    gain = s->v[0] / s->v[1];
    if (fetestexcept(FE_OVERFLOW))
      return 0;
  }
  const float *u = s->u;
  for (int i = 0; i < n - 4; i++)
    s->w[i] = gain * (0.1f * (u[i] + u[i + 4]) + 0.2f * (u[i + 1] + u[i + 3]) + 0.4f * u[i + 2]);
  return gain;
}
