/* Lets heat spread along a rod, then encloses the flux at its hot end in an interval.
 *
 * Only the last few lines of solve() need directed rounding. As written, they make the whole
 * function strict, and the sweeps above them run one element at a time. */
#include <fenv.h>
#include <stdio.h>
#include "fenv-runtime.h"

enum { CELLS = 1024, STEPS = 600000 };

typedef struct {
  double lower, upper;
} Interval;

static float rod[CELLS], scratch[CELLS];

static FENV_ATTRIBUTE(noinline) Interval solve_fenv_1(double spacing, double hot, double beside) {
#if defined __clang__ || !defined __GNUC__
#pragma STDC FENV_ACCESS ON
#endif
  Interval flux = {0};
  int mode = fegetround();
  fesetround(FE_DOWNWARD);
  flux.lower = FENV_FENCE((FENV_FENCE_TERM(hot) - FENV_FENCE(beside)) / FENV_FENCE(spacing));
  fesetround(FE_UPWARD);
  flux.upper = FENV_FENCE((FENV_FENCE_TERM(hot) - FENV_FENCE(beside)) / FENV_FENCE(spacing));
  fesetround(mode);
  return flux;
}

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
  return flux;
}

int main(void) {
  for (int i = 0; i < CELLS; i++)
    rod[i] = scratch[i] = i == 0 ? 100 : 20;
  Interval flux = solve(rod, scratch, CELLS, STEPS, 0.003);
  printf("temperature at the middle: %.6f\n", rod[CELLS / 2]);
  printf("flux at the hot end: [%.17g, %.17g]\n", flux.lower, flux.upper);
}
