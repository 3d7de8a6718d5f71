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

#line 26
static __attribute__((noinline)) Interval solve_fenv_1(double spacing, double hot, double beside) {
#ifdef __clang__
#pragma STDC FENV_ACCESS ON
#endif
  Interval flux = {0};
#line 28
  int mode = fegetround();
  fesetround(FE_DOWNWARD);
  flux.lower = FENV_FENCE((FENV_FENCE(FENV_FENCE(hot) - FENV_FENCE(beside))) / FENV_FENCE(spacing));
  fesetround(FE_UPWARD);
  flux.upper = FENV_FENCE((FENV_FENCE(FENV_FENCE(hot) - FENV_FENCE(beside))) / FENV_FENCE(spacing));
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
