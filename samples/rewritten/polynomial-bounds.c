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
#define FENV_FENCE(x) (x)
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

#line 14
/* Horner's rule. With no negative operand, each step errs in the direction of the mode. */
FENV_NOINLINE void evaluate(double *out, const double *x, int count, int direction) {
  int mode = fegetround();
  fesetround(direction);
  for (int i = 0; i < count; i++)
    out[i] = 1;
  for (int term = TERMS; term > 0; term--) {
    double weight = FENV_FENCE(1.0 / FENV_FENCE(term));
    for (int i = 0; i < count; i++) {
      double step = FENV_FENCE(FENV_FENCE(x[i]) * FENV_FENCE(weight));
      double scaled = FENV_FENCE(FENV_FENCE(out[i]) * FENV_FENCE(step));
      out[i] = FENV_FENCE(FENV_FENCE(scaled) + 1);
    }
  }
  fesetround(mode);
}

int main(void) {
  for (int i = 0; i < POINTS; i++)
    xs[i] = FENV_FENCE((FENV_FENCE(FENV_FENCE(i) + 1.0)) / POINTS);
  for (int repeat = 0; repeat < REPEATS; repeat++) {
    evaluate(lower, xs, POINTS, FE_DOWNWARD);
    evaluate(upper, xs, POINTS, FE_UPWARD);
  }
  for (int i = POINTS / 4 - 1; i < POINTS; i += POINTS / 4)
    printf("exp's series at %.2f: [%.17g, %.17g]\n", xs[i], lower[i], upper[i]);
}
