#line 1 "audio-gain.c"
/* Mixes two 16-bit channels into floats, with a gain that comes from a peak meter.
 *
 * A silent block has a peak of zero, and a nearly silent one overflows the gain. The flags show
 * both, and the region leaves the function early when they do. */
#include <fenv.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { FRAMES = 2048, BLOCKS = 50000 };

static int16_t left[FRAMES], right[FRAMES];
static float mixed[FRAMES];

/* Added by fenv-outline, to keep operations in order with the floating-point environment. */
#ifndef FENV_PIN /* Is x, computed at this point and hidden from the optimiser. */
#if defined __SSE2_MATH__
#define FENV_REGISTER "x"
#elif defined __aarch64__ || (defined __ARM_FP && (__ARM_FP & 8))
#define FENV_REGISTER "w"
#elif defined __riscv_flen && __riscv_flen >= 64
#define FENV_REGISTER "f"
#else
#define FENV_REGISTER "m"
#endif
#ifdef __clang__
#define FENV_COPY(v, x) _Pragma("clang diagnostic push") \
  _Pragma("clang diagnostic ignored \"-Wshadow\"") __auto_type v = (x); \
  _Pragma("clang diagnostic pop")
#define FENV_HIDE(v) \
  if (__builtin_classify_type(v) == 8 ? sizeof(v) == 4 || sizeof(v) == 8 \
      : __builtin_classify_type(v) == 19 && FENV_REGISTER[0] > 'm' && sizeof(v) >= 16) \
    __asm__ __volatile__("" : "+" FENV_REGISTER(v)); \
  else \
    __asm__ __volatile__("" : "+m"(v))
#else
#define FENV_COPY(v, x) __auto_type v = (x);
#define FENV_HIDE(v) __asm__ __volatile__("" : "+rm" FENV_REGISTER(v))
#endif
#define FENV_PIN(x) __extension__({ FENV_COPY(fenv_v, x) FENV_HIDE(fenv_v); fenv_v; })
#endif
#ifndef FENV_FENCE /* A pin, where the compiler ignores FENV_ACCESS. */
#if defined __clang__ && __clang_major__ >= ( \
    defined __x86_64__ ? 13 : defined __i386__ ? 13 : defined __aarch64__ ? 16 : \
    defined __riscv ? 17 : defined __powerpc__ && !defined __SPE__ ? 13 : defined __s390__ ? 13 : 9999)
#define FENV_FENCE(x) __extension__(x)
#else
#define FENV_FENCE(x) FENV_PIN(x)
#endif
#endif

struct mix_fenv_1_result {
  int fenv_exit;
  _Bool fenv_value;
  float gain;
};

#line 18
static __attribute__((noinline)) struct mix_fenv_1_result mix_fenv_1(float peak, float target) {
#ifdef __clang__
#pragma STDC FENV_ACCESS ON
#endif
  struct mix_fenv_1_result fenv_result = {0};
  float gain;
#line 20
  feclearexcept(FE_OVERFLOW | FE_DIVBYZERO);
  gain = FENV_FENCE(FENV_FENCE(target) / FENV_FENCE(peak));
  if (fetestexcept(FE_OVERFLOW | FE_DIVBYZERO))
    { fenv_result.fenv_value = false; fenv_result.fenv_exit = 1; goto fenv_done; }
fenv_done:
  fenv_result.gain = gain;
  return fenv_result;
}

#line 15
/* Returns false, and writes nothing, if no finite gain brings the peak up to the target. */
bool mix(float *out, const int16_t *a, const int16_t *b, int frames, float peak, float target) {
  float gain;
  {
    struct mix_fenv_1_result fenv_result = mix_fenv_1(peak, target);
    gain = fenv_result.gain;
    if (fenv_result.fenv_exit)
      return fenv_result.fenv_value;
#line 24
  }

  for (int i = 0; i < frames; i++) {
    float level = (0.6f * a[i] + 0.4f * b[i]) * gain;
    out[i] = level > 1 ? 1 : level < -1 ? -1 : level;
  }
  return true;
}

int main(void) {
  static const float peaks[] = {12000, 30000, 0, 9000, 1e-42f, 21000, 16000};
  for (int i = 0; i < FRAMES; i++) {
    left[i] = (int16_t)(i * 331 % 24001 - 12000);
    right[i] = (int16_t)(i * 719 % 18001 - 9000);
  }

  int skipped = 0;
  double energy = 0;
  for (int block = 0; block < BLOCKS; block++) {
    if (mix(mixed, left, right, FRAMES, peaks[block % 7], 0.9f))
      energy += (double)mixed[block % FRAMES] * mixed[block % FRAMES];
    else
      skipped++;
  }
  printf("%d of %d blocks were too quiet to amplify\n", skipped, BLOCKS);
  printf("sampled energy: %.6f\n", energy);
}
