/* Tells on which side of a line each point lies, and says so only where rounding cannot have
 * changed the answer.
 *
 * Plain arithmetic settles nearly every point. The few that lie close to the line get a second
 * look with directed rounding, in a region that continues the loop around it. */
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include "fenv-runtime.h"

enum { POINTS = 2000, LINES = 50000 };

typedef struct {
  int above, below, undecided;
} Tally;

static double xs[POINTS], ys[POINTS], heights[POINTS];

enum { classify_fenv_1_end, classify_fenv_1_continue };

struct classify_fenv_1_result {
  int fenv_exit;
  int above;
  int below;
};

static FENV_ATTRIBUTE(noinline) struct classify_fenv_1_result classify_fenv_1(Tally *tally,
    double slope, int above, int below, int i) {
#if defined __clang__ || !defined __GNUC__
#pragma STDC FENV_ACCESS ON
#endif
  int mode = fegetround();
  fesetround(FE_DOWNWARD);
  double lowest = FENV_FENCE(FENV_FENCE(slope) * FENV_FENCE(xs[i]));
  fesetround(FE_UPWARD);
  double highest = FENV_FENCE(FENV_FENCE(slope) * FENV_FENCE(xs[i]));
  fesetround(mode);
  if (FENV_FENCE(lowest) <= ys[i] && FENV_FENCE_TEST(FENV_FENCE(ys[i]) <= highest)) {
    tally->undecided++;
    return (struct classify_fenv_1_result){classify_fenv_1_continue, above, below};
  }
  if (FENV_FENCE_TEST(FENV_FENCE(ys[i]) > highest))
    above++;
  else
    below++;
  return (struct classify_fenv_1_result){classify_fenv_1_end, above, below};
}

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
      if (fenv_result.fenv_exit == classify_fenv_1_continue)
        continue;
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
