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
#ifndef FENV_FENCE_ASM /* Fences a variable in the kind of register that it lives in. */
#if defined __SSE2_MATH__ && defined __AVX__ && !defined __is_identifier && __GNUC__ >= 9
#define FENV_FENCE_REGISTER(v) /* GCC's own copy would be a vmovsd, which takes a cycle. */ \
  __inline__(".ifnc %0,%1\n\t%vmovaps {%1,%0|%0,%1}\n\t.endif" : "=x"(v) : "x"(v))
#elif defined __SSE2_MATH__
#define FENV_FENCE_REGISTER(v) ("" : "+x"(v))
#elif defined __aarch64__ || (defined __ARM_FP && (__ARM_FP & 8))
#define FENV_FENCE_REGISTER(v) ("" : "+w"(v))
#elif defined __riscv_flen && __riscv_flen >= 64
#define FENV_FENCE_REGISTER(v) ("" : "+f"(v))
#else
#define FENV_FENCE_REGISTER(v) ("" : "+m"(v))
#endif
#if defined __SSE2_MATH__ && defined __AVX512F__
#define FENV_FENCE_WIDEST 64
#elif defined __SSE2_MATH__ && defined __AVX__
#define FENV_FENCE_WIDEST 32
#elif defined __SSE2_MATH__ || defined __ARM_NEON
#define FENV_FENCE_WIDEST 16
#else
#define FENV_FENCE_WIDEST 8
#endif
#ifdef __cplusplus /* Integers and pointers are up to 5, reals 8, and vectors 19 or more. */
#define FENV_FENCE_KIND(v) (__builtin_classify_type(v) & 63)
#else
#define FENV_FENCE_KIND(v) (__builtin_classify_type( \
  __builtin_choose_expr(__builtin_types_compatible_p(__typeof__(v), float), 0.0, v)) & 63)
#endif
#define FENV_FENCE_FITS(v) (FENV_FENCE_KIND(v) == 8 ? sizeof(v) == 4 || sizeof(v) == 8 : \
  FENV_FENCE_KIND(v) >= 19 && sizeof(v) >= 16 && sizeof(v) <= FENV_FENCE_WIDEST)
#define FENV_FENCE_ASM(v, fitting) \
  if (FENV_FENCE_FITS(v)) __asm__ __volatile__ FENV_FENCE_REGISTER(fitting); \
  else if (FENV_FENCE_KIND(v) <= 5 && sizeof(v) <= sizeof(long)) \
    __asm__ __volatile__("" : "+r"(v)); \
  else __asm__ __volatile__("" : "+m"(v))
#endif
#if !defined __cplusplus && !defined FENV_FENCE_ALWAYS /* Is x, computed here and then hidden. */
#ifdef __clang__
#define FENV_FENCE_LOCAL _Pragma("clang diagnostic push") \
  _Pragma("clang diagnostic ignored \"-Wshadow\"") __auto_type fenv_v = \
  _Pragma("clang diagnostic pop")
#else
#define FENV_FENCE_LOCAL __auto_type fenv_v =
#endif
#define FENV_FENCE_BEGIN __extension__({ FENV_FENCE_LOCAL (
#define FENV_FENCE_END ); FENV_FENCE_ASM(fenv_v, \
  __builtin_choose_expr(FENV_FENCE_FITS(fenv_v), fenv_v, *(double *)0)); fenv_v; })
#define FENV_FENCE_ALWAYS(x) FENV_FENCE_BEGIN x FENV_FENCE_END
#endif
#ifndef FENV_FENCE /* A fence only where the compiler ignores FENV_ACCESS. */
#if !(defined __clang__ && __clang_major__ >= ( \
    defined __x86_64__ ? 13 : defined __i386__ ? 13 : defined __aarch64__ ? 16 : \
    defined __riscv ? 17 : defined __powerpc__ && !defined __SPE__ ? 13 : defined __s390__ ? 13 : 9999))
#define FENV_FENCE FENV_FENCE_ALWAYS
#elif defined __cplusplus
#define FENV_FENCE(...) __extension__(__VA_ARGS__)
#else
#define FENV_FENCE(x) __extension__(x)
#endif
#endif
#if defined FENV_FENCE_REGISTER + defined FENV_FENCE_WIDEST + defined FENV_FENCE_KIND + \
    defined FENV_FENCE_FITS + defined FENV_FENCE_ASM + defined FENV_FENCE_LOCAL + \
    defined FENV_FENCE_BEGIN + defined FENV_FENCE_END + defined FENV_FENCE_ALWAYS + \
    defined FENV_FENCE
#endif /* That counts as a use, for -Wunused-macros. */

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
  if (fetestexcept(FE_OVERFLOW | FE_DIVBYZERO)) {
    fenv_result.fenv_value = false;
    fenv_result.fenv_exit = 1;
    goto fenv_done;
  }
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
