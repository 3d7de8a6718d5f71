#line 1 "polynomial-bounds.c"
/* Encloses a polynomial's values between two evaluations, one rounded down and one rounded up.
 *
 * The pragma covers the whole file, as it does in most code that uses it. There is no host to
 * free. GCC ignores the pragma and needs fences, and Clang runs the loops one element at a time. */
#include <fenv.h>
#include <stdio.h>

#ifdef __clang__
#pragma STDC FENV_ACCESS ON
#endif

#line 10
enum { POINTS = 1024, TERMS = 12, REPEATS = 10000 };

static double xs[POINTS], lower[POINTS], upper[POINTS];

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
#ifndef FENV_NOINLINE /* Keeps a caller's arithmetic out of a function that changes the mode. */
#if defined __clang__ && __clang_major__ >= ( \
    defined __x86_64__ ? 13 : defined __i386__ ? 13 : defined __aarch64__ ? 16 : \
    defined __riscv ? 17 : defined __powerpc__ && !defined __SPE__ ? 13 : defined __s390__ ? 13 : 9999)
#define FENV_NOINLINE
#else
#define FENV_NOINLINE __attribute__((__noinline__))
#endif
#endif
#ifndef FENV_VECTOR_SIZE /* In bytes. With 0, only the scalar loops are left. */
#if defined __FAST_MATH__ || defined __RECIPROCAL_MATH__ || \
    (defined __clang__ ? __clang_major__ < 16 : __GNUC__ < 9)
#define FENV_VECTOR_SIZE 0
#elif defined __x86_64__ && defined __SSE2_MATH__ && defined __AVX__
#define FENV_VECTOR_SIZE 32
#elif (defined __x86_64__ && defined __SSE2_MATH__) || (defined __aarch64__ && defined __ARM_NEON)
#define FENV_VECTOR_SIZE 16
#else
#define FENV_VECTOR_SIZE 0
#endif
#endif
#ifndef FENV_VEC /* Vectors, and how many iterations a loop has left. */
#define FENV_VEC(T, n) __attribute__((__vector_size__((n) * sizeof(T)))) T
#define FENV_VEC_READ(V, x) \
  __extension__({ V fenv_l; __builtin_memcpy(&fenv_l, &(x), sizeof(V)); fenv_l; })
#define FENV_VEC_STORE(V, x, value) \
  __extension__({ V fenv_s = (value); (void)__builtin_memcpy(&(x), &fenv_s, sizeof(V)); })
#define FENV_COUNT __UINTPTR_TYPE__
#define FENV_DISTANCE(i, n) \
  (((FENV_COUNT)(n) - (FENV_COUNT)(i)) & (sizeof((n) - (i)) > 4 ? ~(FENV_COUNT)0 : ~0U))
#define FENV_BYTES(a, b) ((FENV_COUNT)&(b) - (FENV_COUNT)&(a))
#endif
#ifndef FENV_TRAPS_OFF /* With a trap on, a handler could tell a vector loop from a scalar one. */
#ifdef __AVX__
#define FENV_VEC_PREFIX "v"
#else
#define FENV_VEC_PREFIX
#endif
#ifdef __aarch64__
#define FENV_TRAPS_OFF() __extension__({ __UINTPTR_TYPE__ fenv_c; \
  __asm__ __volatile__("mrs %x0, fpcr" : "=r"(fenv_c)); (fenv_c & 0x9f00) == 0; })
#else
#define FENV_TRAPS_OFF() __extension__({ unsigned fenv_c; \
  __asm__ __volatile__(FENV_VEC_PREFIX "stmxcsr %0" : "=m"(fenv_c)); (~fenv_c & 0x1f80) == 0; })
#endif
#endif
#ifndef FENV_FORWARDS /* No load of n elements at a needs or straddles recent stores at b. */
#define FENV_FORWARDS(a, b, n, count) (FENV_BYTES(a, b) - 1 >= 16 * (n) * sizeof(a) - 1 || \
  FENV_BYTES(a, b) % ((n) * sizeof(a)) == 0 || FENV_BYTES(a, b) >= (count) * sizeof(a))
#endif
#ifndef FENV_VEC_BITS /* These only move bits. */
#define FENV_VEC_BITS(V, x) (__extension__(__typeof__((V){0} < (V){1}))(x))
#define FENV_VEC_ABS(V, x) ((V)(FENV_VEC_BITS(V, x) & ~FENV_VEC_BITS(V, -(V){0})))
#define FENV_VEC_SELECT(V, test, x, y) ((V)((FENV_VEC_BITS(V, x) & FENV_VEC_BITS(V, test)) | \
  (FENV_VEC_BITS(V, y) & ~FENV_VEC_BITS(V, test))))
#endif
#ifndef FENV_VEC_FILL /* 0, 1, 2...; and x in every lane. */
#define FENV_VEC_FILL(V, x) __extension__({ V fenv_f = {0}; int fenv_k = 0; \
  for (; fenv_k < (int)(sizeof(V) / sizeof fenv_f[0]); fenv_k++) { fenv_f[fenv_k] = x; } fenv_f; })
#define FENV_VEC_RAMP(V) FENV_VEC_FILL(V, fenv_k)
#define FENV_VEC_SPLAT(V, x) __extension__({ const __typeof__(((V){0})[0]) fenv_x = (x); \
  __typeof__(((V){0} < (V){1})[0]) fenv_i; __builtin_memcpy(&fenv_i, &fenv_x, sizeof fenv_x); \
  (V)(FENV_VEC_BITS(V, (V){0}) + fenv_i); })
#endif
#ifndef FENV_VEC_CONVERT /* The cast makes Clang 19 apply the pragma to the built-in. */
#define FENV_VEC_CONVERT(V, x) ((V)__builtin_convertvector(x, V))
#endif
#if defined FENV_FENCE_REGISTER + defined FENV_FENCE_WIDEST + defined FENV_FENCE_KIND + \
    defined FENV_FENCE_FITS + defined FENV_FENCE_ASM + defined FENV_FENCE_LOCAL + \
    defined FENV_FENCE_BEGIN + defined FENV_FENCE_END + defined FENV_FENCE_ALWAYS + \
    defined FENV_FENCE + defined FENV_NOINLINE + defined FENV_VECTOR_SIZE + \
    defined FENV_VEC + defined FENV_VEC_READ + defined FENV_VEC_STORE + defined FENV_COUNT + \
    defined FENV_DISTANCE + defined FENV_BYTES + defined FENV_VEC_PREFIX + \
    defined FENV_TRAPS_OFF + defined FENV_FORWARDS + defined FENV_VEC_BITS + \
    defined FENV_VEC_ABS + defined FENV_VEC_SELECT + defined FENV_VEC_FILL + \
    defined FENV_VEC_RAMP + defined FENV_VEC_SPLAT + defined FENV_VEC_CONVERT
#endif /* That counts as a use, for -Wunused-macros. */

#line 14
/* Horner's rule. With no negative operand, each step errs in the direction of the mode. */
FENV_NOINLINE void evaluate(double *out, const double *x, int count, int direction) {
  int mode = fegetround();
  fesetround(direction);
  for (int i = 0; i < count; i++)
    out[i] = 1;
  {
#if FENV_VECTOR_SIZE
    FENV_COUNT waited __attribute__((__unused__)) = 0;
    int traps_off __attribute__((__unused__)) = 0;
#endif
#line 20
    for (int term = TERMS; term > 0; term--) {
      double weight = FENV_FENCE(FENV_FENCE(1.0) / FENV_FENCE(term));
      {
#line 22
        int i = 0;
#if FENV_VECTOR_SIZE
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Warray-bounds"
        /* The loop below, several iterations at a time. */
        if (i < count) {
          enum { lanes = FENV_VECTOR_SIZE / 8 };
          typedef FENV_VEC(double, lanes) doubles;
          FENV_COUNT remaining = FENV_DISTANCE(i, count);
          if (remaining >= 8 && FENV_FORWARDS(x[i], out[i], lanes, remaining) &&
              (traps_off || ((waited += remaining) >= 128 && (traps_off = FENV_TRAPS_OFF())))) {
            const double fixed_weight = FENV_FENCE(weight);
            const double fixed_value = FENV_FENCE(1.0);
#pragma GCC unroll 4
            for (remaining /= lanes; remaining > 0; remaining--, i += lanes) {
              doubles step_lanes, scaled_lanes;
#line 23
              step_lanes = FENV_FENCE(FENV_FENCE(FENV_VEC_READ(doubles, x[i])) * fixed_weight);
              scaled_lanes = FENV_FENCE(FENV_FENCE(FENV_VEC_READ(doubles, out[i])) * step_lanes);
              FENV_VEC_STORE(doubles, out[i], FENV_FENCE(scaled_lanes + fixed_value));
            }
          }
        }
#pragma GCC diagnostic pop
#endif
#line 22
        for (; i < count; i++) {
          weight = FENV_FENCE(weight); double step = FENV_FENCE(x[i]) * weight;
          double scaled = FENV_FENCE(out[i]) * step;
          out[i] = FENV_FENCE(scaled + 1);
        }
      }
#line 27
    }
  }
#line 28
  fesetround(mode);
}

int main(void) {
  {
#line 32
    int i = 0;
#if FENV_VECTOR_SIZE
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Warray-bounds"
    /* The loop below, several iterations at a time. */
    if (i < POINTS) {
      enum { lanes = FENV_VECTOR_SIZE / 8 };
      typedef FENV_VEC(double, lanes) doubles;
      typedef FENV_VEC(int, lanes) ints;
      FENV_COUNT remaining = FENV_DISTANCE(i, POINTS);
      if (remaining >= 32 && FENV_TRAPS_OFF()) {
        const ints ramp_lanes = FENV_VEC_RAMP(ints);
        const double fixed_value = FENV_FENCE(1.0);
        const double fixed_points = FENV_FENCE((double)POINTS);
#pragma GCC unroll 4
        for (remaining /= lanes; remaining > 0; remaining--, i += lanes) {
#line 33
          FENV_VEC_STORE(doubles, xs[i],
              FENV_FENCE(FENV_FENCE(FENV_FENCE(FENV_VEC_CONVERT(doubles,
                      FENV_FENCE(i + ramp_lanes))) + fixed_value) / fixed_points));
        }
      }
    }
#pragma GCC diagnostic pop
#endif
#line 32
    for (; i < POINTS; i++)
      xs[i] = FENV_FENCE((FENV_FENCE_ALWAYS(i) + FENV_FENCE_ALWAYS(1.0)) / POINTS);
  }
#line 34
  for (int repeat = 0; repeat < REPEATS; repeat++) {
    evaluate(lower, xs, POINTS, FE_DOWNWARD);
    evaluate(upper, xs, POINTS, FE_UPWARD);
  }
  for (int i = POINTS / 4 - 1; i < POINTS; i += POINTS / 4)
    printf("exp's series at %.2f: [%.17g, %.17g]\n", xs[i], lower[i], upper[i]);
}
