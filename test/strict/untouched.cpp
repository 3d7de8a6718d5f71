// Code that only flushes to zero, or that turns the pragma off, comes out as it is.
// REQUIRES: x86-64
// RUN: fenv-outline --strict=used --check %s && fenv-outline --lint %s
// RUN: fenv-outline --strict=all --check %s -- -DOFF
// RUN: %exits 1 fenv-outline --strict=all --check %s
#include <pmmintrin.h>

#ifdef OFF
#pragma STDC FENV_ACCESS OFF
#endif

struct NoDenormals {
  unsigned saved;
  NoDenormals() : saved(_mm_getcsr()) { _mm_setcsr(saved | 0x8040); }
  ~NoDenormals() { _mm_setcsr(saved); }
};

void guarded(float *samples, int n, float gain) {
  NoDenormals guard;
  for (int i = 0; i < n; i++)
    samples[i] *= gain;
}

void with_macros(float *samples, int n, float gain) {
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
  _MM_SET_DENORMALS_ZERO_MODE(_MM_DENORMALS_ZERO_ON);
  for (int i = 0; i < n; i++)
    samples[i] *= gain;
}

void by_steps(float *samples, int n, float gain) {
  unsigned saved = _mm_getcsr(), control = saved;
  control |= 1 << 15;
  _mm_setcsr(control);
  for (int i = 0; i < n; i++)
    samples[i] *= gain;
  _mm_setcsr(saved);
}
