// Diffusion between two std::vectors, then a lower bound on a quotient of the results.
#include "../kernel.h"

#include <vector>

static double diffuse(std::vector<float> &now, std::vector<float> &next, float rate) {
  const std::size_t size = now.size();
  for (int pass = 0; pass < 4; pass++) {
    for (std::size_t i = 1; i + 1 < size; i++)
      next[i] = now[i] + rate * (now[i - 1] - 2 * now[i] + now[i + 1]);
    now.swap(next);
  }
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_DOWNWARD);
    const double ratio = double(now[size / 2]) / now[size / 4] * rate;
    fesetround(FE_TONEAREST);
    return ratio;
  }
}

double kernel(Arrays *s, int n) {
  std::vector<float> now(s->u, s->u + n), next = now;
  return diffuse(now, next, s->v[0] / 8);
}
