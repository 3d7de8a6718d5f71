#include "test.h"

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
#if defined __clang__ && (defined __x86_64__ || defined __i386__ || defined __aarch64__ || \
    defined __riscv || defined __powerpc__ || defined __s390__)
#define FENV_FENCE(x) __extension__(x)
#else
#define FENV_FENCE(x) FENV_PIN(x)
#endif
#endif
#ifndef FENV_NOINLINE /* Keeps a caller's arithmetic out of the function. */
#if defined __clang__ && (defined __x86_64__ || defined __i386__ || defined __aarch64__ || \
    defined __riscv || defined __powerpc__ || defined __s390__)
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
#ifndef FENV_VECTOR
#define FENV_VECTOR(T, lanes) __attribute__((__vector_size__((lanes) * sizeof(T)))) T
#define FENV_AT(v, x) (&(x) + 0 * sizeof(&(x) - (__typeof__((v)[0]) *)&(x)))
#define FENV_READ(V, x) __extension__({ V fenv_l; \
  __builtin_memcpy(&fenv_l, FENV_AT(fenv_l, x), sizeof(V)); fenv_l; })
#define FENV_STORE(V, x, value) __extension__({ V fenv_s = (value); \
  (void)__builtin_memcpy(FENV_AT(fenv_s, x), &fenv_s, sizeof(V)); })
#define FENV_SIZE __UINTPTR_TYPE__
#define FENV_TURNS(i, n) \
  (((FENV_SIZE)(n) - (FENV_SIZE)(i)) & (sizeof((n) - (i)) > 4 ? ~(FENV_SIZE)0 : ~0U))
#define FENV_GAP(a, b) ((FENV_SIZE)&(b) - (FENV_SIZE)&(a))
#define FENV_IN_ORDER(a, b, lanes) (FENV_GAP(a, b) - 1 >= (lanes) * sizeof(a) - 1)
#ifdef __AVX__
#define FENV_VEX "v"
#else
#define FENV_VEX
#endif
#ifdef __aarch64__
#define FENV_NO_TRAPS() __extension__({ FENV_SIZE fenv_c; \
  __asm__ __volatile__("mrs %x0, fpcr" : "=r"(fenv_c)); (fenv_c & 0x9f00) == 0; })
#else
#define FENV_NO_TRAPS() __extension__({ unsigned fenv_c; \
  __asm__ __volatile__(FENV_VEX "stmxcsr %0" : "=m"(fenv_c)); (~fenv_c & 0x1f80) == 0; })
#endif
#endif
#ifndef FENV_LOAD
#define FENV_LOAD(V, x) FENV_FENCE(FENV_READ(V, x))
#endif

FENV_NOINLINE static double upper_third(double x) {
#ifdef __clang__
#pragma STDC FENV_ACCESS ON /* Was FENV_ROUND FE_UPWARD. */
#endif
  int fenv_mode;
  fenv_mode = fegetround();
  fesetround(FE_UPWARD);
  { double fenv_result = FENV_FENCE(FENV_FENCE(x) / FENV_FENCE((double)3)); fesetround(fenv_mode); return fenv_result; }
}

static void divide(double *restrict out, const double *restrict in, int n) {
#ifdef __clang__
#pragma STDC FENV_ACCESS ON
#endif
  {
    int i = 0;
#if FENV_VECTOR_SIZE
    if (i < n) {
      enum { lanes = FENV_VECTOR_SIZE / 8 };
      typedef FENV_VECTOR(double, lanes) doubles;
      FENV_SIZE left = FENV_TURNS(i, n);
      if (left >= 32 && FENV_NO_TRAPS() &&
          FENV_IN_ORDER(in[i], out[i], lanes)) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Warray-bounds"
#pragma GCC unroll 4
        for (left /= lanes; left > 0; left--, i += lanes) {
          FENV_STORE(doubles, out[i], FENV_FENCE(FENV_LOAD(doubles, in[i]) / 3.0));
        }
#pragma GCC diagnostic pop
      }
    }
#endif
    for (; i < n; i++)
      out[i] = FENV_FENCE(FENV_FENCE(in[i]) / FENV_FENCE((double)3));
  }
}

struct lower_third_fenv_1_result {
  int fenv_exit;
  double fenv_value;
};

static __attribute__((noinline)) struct lower_third_fenv_1_result lower_third_fenv_1(double *x,
    int n) {
#ifdef __clang__
#pragma STDC FENV_ACCESS ON
#endif
  struct lower_third_fenv_1_result fenv_result = {0};
  if (n == 0)
    { fenv_result.fenv_value = 0; goto fenv_return; }
  fesetround(FE_UPWARD);
  divide(x + n, x, n);
  fesetround(FE_DOWNWARD);
  x[0] = FENV_FENCE(FENV_FENCE(x[0]) / FENV_FENCE((double)3));
  fesetround(FE_TONEAREST);
  goto fenv_done;
fenv_return:
  fenv_result.fenv_exit = 1;
fenv_done:
  return fenv_result;
}

static double lower_third(double *x, int n) {
  for (int i = 0; i < n; i++)
    x[i] += 1;
  {
    struct lower_third_fenv_1_result fenv_result = lower_third_fenv_1(x, n);
    if (fenv_result.fenv_exit == 1)
      return fenv_result.fenv_value;
  }
  return x[0];
}

int main(void) {
  double x[80] = {0};
  EXPECT(upper_third(opaque(1)) == 0x1.5555555555556p-2);
  EXPECT(lower_third(x, 40) == 0x1.5555555555555p-2 && x[50] == 0x1.5555555555556p-2);
}
