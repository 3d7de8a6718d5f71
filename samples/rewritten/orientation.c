#line 1 "orientation.c"
/* Tells on which side of a line each point lies, and says so only where rounding cannot have
 * changed the answer.
 *
 * Plain arithmetic settles nearly every point. The few that lie close to the line get a second
 * look with directed rounding, in a region that continues the loop around it. */
#include <fenv.h>
#include <math.h>
#include <stdio.h>

enum { POINTS = 2000, LINES = 50000 };

typedef struct {
  int above, below, undecided;
} Tally;

static double xs[POINTS], ys[POINTS], heights[POINTS];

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

struct classify_fenv_1_result {
  int fenv_exit;
  int above;
  int below;
};

#line 30
static __attribute__((noinline)) struct classify_fenv_1_result classify_fenv_1(Tally *tally,
    double slope, int above, int below, int i) {
#ifdef __clang__
#pragma STDC FENV_ACCESS ON
#endif
  struct classify_fenv_1_result fenv_result = {0};
#line 32
  int mode = fegetround();
  fesetround(FE_DOWNWARD);
  double lowest = FENV_FENCE(FENV_FENCE(slope) * FENV_FENCE(xs[i]));
  fesetround(FE_UPWARD);
  double highest = FENV_FENCE(FENV_FENCE(slope) * FENV_FENCE(xs[i]));
  fesetround(mode);
  if (FENV_FENCE(FENV_FENCE(lowest) <= FENV_FENCE(ys[i])) && FENV_FENCE(FENV_FENCE(ys[i]) <= FENV_FENCE(highest))) {
    tally->undecided++;
    fenv_result.fenv_exit = 1; goto fenv_done;
  }
  if (FENV_FENCE(FENV_FENCE(ys[i]) > FENV_FENCE(highest)))
    above++;
  else
    below++;
fenv_done:
  fenv_result.above = above;
  fenv_result.below = below;
  return fenv_result;
}

#line 18
/* The line is y = slope * x. Coordinates and slope lie in [0, 2]. */
void classify(Tally *tally, int count, double slope) {
  for (int i = 0; i < count; i++)
    heights[i] = ys[i] - slope * xs[i];

  int above = 0, below = 0;
  for (int i = 0; i < count; i++) {
    above += heights[i] > 1e-14;
    below += heights[i] < -1e-14;
  }

  for (int i = 0; i < count && above + below < count; i++) {
    if (fabs(heights[i]) <= 1e-14) {
      struct classify_fenv_1_result fenv_result = classify_fenv_1(tally, slope, above, below, i);
      above = fenv_result.above;
      below = fenv_result.below;
      if (fenv_result.fenv_exit)
        continue;
#line 46
    }
  }
  tally->above += above;
  tally->below += below;
}

int main(void) {
  for (int i = 0; i < POINTS; i++) {
    xs[i] = (i % 97 + 1) / 97.0;
    ys[i] = (i % 89 + 1) / 89.0;
  }
  Tally tally = {0};
  for (int line = 1; line <= LINES; line++)
    classify(&tally, POINTS, 97.0 * line / (89.0 * LINES));
  printf("%d above, %d below, %d too close to call\n", tally.above, tally.below, tally.undecided);
}
