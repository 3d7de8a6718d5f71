// A template that blends two std::spans, with a weight that a region narrows between passes.
#include "../kernel.h"

#include <span>

template <typename T>
static T blend(std::span<T> out, std::span<const T> from, std::span<const T> to, T weight) {
  for (int pass = 0; pass < 3; pass++) {
    for (std::size_t i = 0; i < out.size(); i++)
      out[i] = from[i] + weight * (to[i] - from[i]) * (1 - weight * from[i]);
    {
#pragma STDC FENV_ACCESS ON
      fesetround(FE_TOWARDZERO);
      weight = weight / (1 + out.back() * from.front());
      fesetround(FE_TONEAREST);
    }
  }
  return weight;
}

double kernel(Arrays *s, int n) {
  const std::size_t size = n;
  return blend<double>({s->low, size}, {s->a, size}, {s->b, size}, 0.3);
}
