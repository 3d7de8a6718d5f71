// A member function that soft-clips a std::span, after a guard has rounded its threshold up.
#include "../kernel.h"

#include <span>

namespace {

struct RoundUp {
  RoundUp() {
    fesetround(FE_UPWARD);
  }
  ~RoundUp() {
    fesetround(FE_TONEAREST);
  }
};

class Clipper {
public:
  explicit Clipper(float drive) : drive(drive) {}

  float run(std::span<const float> in, std::span<float> out) const {
    float threshold;
    {
#pragma STDC FENV_ACCESS ON
      RoundUp guard;
      threshold = in.front() / drive;
    }
    auto next = out.begin();
    for (float sample : in)
      *next++ = sample / (threshold + fabsf(sample));
    return threshold;
  }

private:
  float drive;
};

} // namespace

double kernel(Arrays *s, int n) {
  const std::size_t size = n;
  return Clipper(s->v[0]).run({s->u, size}, {s->w, size});
}
