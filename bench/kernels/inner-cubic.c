/* An upper bound on a cubic at each of many points. */
#include "../kernel.h"

double kernel(Arrays *s, int n) {
  float c0 = s->v[0], c1 = s->v[1], c2 = s->v[2], c3 = s->v[3];
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    for (int i = 0; i < n; i++) {
      float x = s->u[i];
      s->w[i] = ((c3 * x + c2) * x + c1) * x + c0;
    }
    fesetround(FE_TONEAREST);
  }
  return s->w[0];
}
