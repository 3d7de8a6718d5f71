/* A leapfrog step for damped springs, with a time step that is rounded down to stay stable. */
#include "../kernel.h"

double kernel(Arrays *s, int n) {
  double step = s->a[0];
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_DOWNWARD);
    step /= 30 * s->b[0];
    fesetround(FE_TONEAREST);
  }
  for (int i = 0; i < n; i++) {
    double speed = s->b[i] - step * (3.5 * s->a[i] + 0.1 * s->b[i]);
    s->high[i] = speed;
    s->low[i] = s->a[i] + step * speed;
  }
  return step;
}
