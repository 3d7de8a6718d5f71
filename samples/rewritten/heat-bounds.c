#line 1 "heat-bounds.c"
/* Lets heat spread along a rod, then encloses the flux at its hot end in an interval.
 *
 * Only the last few lines of solve() need directed rounding. As written, they make the whole
 * function strict, and the sweeps above them run one element at a time. */
#include <fenv.h>
#include <stdio.h>

enum { CELLS = 1024, STEPS = 600000 };

typedef struct {
  double lower, upper;
} Interval;

static float rod[CELLS], scratch[CELLS];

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

#line 26
static __attribute__((noinline)) Interval solve_fenv_1(double spacing, double hot, double beside) {
#ifdef __clang__
#pragma STDC FENV_ACCESS ON
#endif
  Interval flux = {0};
#line 28
  int mode = fegetround();
  fesetround(FE_DOWNWARD);
  flux.lower = FENV_FENCE((FENV_FENCE(hot) - FENV_FENCE(beside)) / FENV_FENCE(spacing));
  fesetround(FE_UPWARD);
  flux.upper = FENV_FENCE((FENV_FENCE(hot) - FENV_FENCE(beside)) / FENV_FENCE(spacing));
  fesetround(mode);
  return flux;
}

#line 16
Interval solve(float *restrict heat, float *restrict next, int cells, int steps, double spacing) {
  for (int step = 0; step < steps; step += 2) {
    for (int i = 1; i < cells - 1; i++)
      next[i] = 0.25f * (heat[i - 1] + heat[i + 1]) + 0.5f * heat[i];
    for (int i = 1; i < cells - 1; i++)
      heat[i] = 0.25f * (next[i - 1] + next[i + 1]) + 0.5f * next[i];
  }

  Interval flux;
  double hot = heat[0], beside = heat[1];
  flux = solve_fenv_1(spacing, hot, beside);
#line 35
  return flux;
}

int main(void) {
  for (int i = 0; i < CELLS; i++)
    rod[i] = scratch[i] = i == 0 ? 100 : 20;
  Interval flux = solve(rod, scratch, CELLS, STEPS, 0.003);
  printf("temperature at the middle: %.6f\n", rod[CELLS / 2]);
  printf("flux at the hot end: [%.17g, %.17g]\n", flux.lower, flux.upper);
}
