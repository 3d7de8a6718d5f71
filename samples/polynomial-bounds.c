/* Encloses a polynomial's values between two evaluations, one rounded down and one rounded up.
 *
 * The pragma covers the whole file, as it does in most code that uses it. There is no host to
 * free. GCC ignores the pragma and needs fences, and Clang runs the loops one element at a time. */
#include <fenv.h>
#include <stdio.h>

#pragma STDC FENV_ACCESS ON

enum { POINTS = 1024, TERMS = 12, REPEATS = 10000 };

static double xs[POINTS], lower[POINTS], upper[POINTS];

/* Horner's rule. With no negative operand, each step errs in the direction of the mode. */
void evaluate(double *out, const double *x, int count, int direction) {
  int mode = fegetround();
  fesetround(direction);
  for (int i = 0; i < count; i++)
    out[i] = 1;
  for (int term = TERMS; term > 0; term--) {
    double weight = 1.0 / term;
    for (int i = 0; i < count; i++) {
      double step = x[i] * weight;
      double scaled = out[i] * step;
      out[i] = scaled + 1;
    }
  }
  fesetround(mode);
}

int main(void) {
  for (int i = 0; i < POINTS; i++)
    xs[i] = (i + 1.0) / POINTS;
  for (int repeat = 0; repeat < REPEATS; repeat++) {
    evaluate(lower, xs, POINTS, FE_DOWNWARD);
    evaluate(upper, xs, POINTS, FE_UPWARD);
  }
  for (int i = POINTS / 4 - 1; i < POINTS; i += POINTS / 4)
    printf("exp's series at %.2f: [%.17g, %.17g]\n", xs[i], lower[i], upper[i]);
}
