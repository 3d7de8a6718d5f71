/* Encloses a polynomial's values between two evaluations, one rounded down and one rounded up.
 *
 * The pragma covers the whole file, as it does in most code that uses it. There is no host to
 * free. GCC ignores the pragma and needs fences, and Clang runs the loops one element at a time. */
#include <fenv.h>
#include <stdio.h>
#include "fenv-runtime.h"

#if defined __clang__ || !defined __GNUC__
#pragma STDC FENV_ACCESS ON
#endif

enum { POINTS = 1024, TERMS = 12, REPEATS = 10000 };

static double xs[POINTS], lower[POINTS], upper[POINTS];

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
    for (int term = TERMS; term > 0; term--) {
      double weight = FENV_FENCE(FENV_FENCE(1.0) / FENV_FENCE(term));
      {
        int i = 0;
#if FENV_VECTOR_SIZE
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Warray-bounds"
        /* The loop below, several iterations at a time. */
        /* Run fenv-outline after you edit either. fenv-checksum=2d545f42 */
        if (i < count) {
          enum { lanes = FENV_VECTOR_SIZE / 8 };
          typedef FENV_VEC(double, lanes) doubles;
          FENV_COUNT remaining = FENV_DISTANCE(i, count);
          if (FENV_HAS_TYPE(int, i) && FENV_HAS_TYPE(int, count) && FENV_HAS_TYPE(double, x[i]) &&
              FENV_HAS_TYPE(double, weight) && FENV_HAS_TYPE(double, out[i]) && remaining >= 8 &&
              FENV_FORWARDS(x[i], out[i], lanes, remaining) &&
              (traps_off || ((waited += remaining) >= 128 && (traps_off = FENV_TRAPS_OFF())))) {
            const double fixed_weight = FENV_FENCE((double)weight);
            const double one = FENV_FENCE(1.0);
#pragma GCC unroll 4
            for (remaining /= lanes; remaining > 0; remaining--, i += lanes) {
              const doubles step_lanes =
                  FENV_FENCE(FENV_FENCE(FENV_VEC_READ(doubles, x[i])) * fixed_weight);
              const doubles scaled_lanes = FENV_FENCE(FENV_VEC_READ(doubles, out[i])) * step_lanes;
              FENV_VEC_STORE(doubles, out[i], FENV_FENCE(scaled_lanes + one));
            }
          }
        }
#pragma GCC diagnostic pop
#endif
        for (; i < count; i++) {
          weight = FENV_FENCE(weight);
          double step = FENV_FENCE(x[i]) * weight;
          double scaled = FENV_FENCE(out[i]) * step;
          out[i] = FENV_FENCE(FENV_UNFOLDED(scaled) + 1);
        }
      }
    }
  }
  fesetround(mode);
  FENV_NO_TAIL_CALL;
}

int main(void) {
  {
    int i = 0;
#if FENV_VECTOR_SIZE
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Warray-bounds"
    /* The loop below, several iterations at a time. */
    /* Run fenv-outline after you edit either. fenv-checksum=a44cfb48 */
    if (i < POINTS) {
      enum { lanes = FENV_VECTOR_SIZE / 8 };
      typedef FENV_VEC(double, lanes) doubles;
      typedef FENV_VEC(int, lanes) ints;
      FENV_COUNT remaining = FENV_DISTANCE(i, POINTS);
      if (FENV_HAS_TYPE(int, i) && FENV_HAS_TYPE(int, POINTS) && FENV_HAS_TYPE(double, xs[i]) &&
          remaining >= 32 && FENV_TRAPS_OFF()) {
        const ints ramp = FENV_VEC_RAMP(ints);
        const double one = FENV_FENCE(1.0);
        const double fixed_points = FENV_FENCE((double)(int)POINTS);
#pragma GCC unroll 4
        for (remaining /= lanes; remaining > 0; remaining--, i += lanes) {
          const ints i_lanes = FENV_FENCE((int)i + ramp);
          FENV_VEC_STORE(doubles, xs[i],
              FENV_FENCE(FENV_FENCE(FENV_FENCE(FENV_VEC_WIDEN(doubles, i_lanes, "cvtdq2pd")) +
                  one) / fixed_points));
        }
      }
    }
#pragma GCC diagnostic pop
#endif
    for (; i < POINTS; i++)
      xs[i] = FENV_FENCE((FENV_FENCE(i) + FENV_FENCE(1.0)) /
          FENV_FENCE(FENV_AS_TYPE_OF((i + 1.0))(POINTS)));
  }
  for (int repeat = 0; repeat < REPEATS; repeat++) {
    evaluate(lower, xs, POINTS, FE_DOWNWARD);
    evaluate(upper, xs, POINTS, FE_UPWARD);
  }
  for (int i = POINTS / 4 - 1; i < POINTS; i += POINTS / 4)
    printf("exp's series at %.2f: [%.17g, %.17g]\n", xs[i], lower[i], upper[i]);
}
