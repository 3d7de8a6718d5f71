// A guard that flushes to zero through helpers does not change the rounding mode.
// REQUIRES: x86-64
// RUN: fenv-outline --lint %s
#include <xmmintrin.h>

static long get_status() { return _mm_getcsr(); }
static void set_status(long status) { _mm_setcsr((unsigned)status); }

struct NoDenormals {
  long status;
  NoDenormals() {
    long mask = 0x8040;
    status = get_status();
    set_status(status | mask);
  }
  ~NoDenormals() { set_status(status); }
};

void process(float *samples, int n) {
  NoDenormals guard;
  for (int i = 0; i < n; i++)
    samples[i] = samples[i] * 0.3f + 0.1f;
}
