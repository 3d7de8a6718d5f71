// The mode is switched no more often than the rules require.
// RUN: %check --no-force %s -- -DFENV_FAST_PATHS=0 -Wl,--wrap=fesetround -Wno-unused-command-line-argument
#include "round.h"
#include <math.h>

static volatile int switches;
int __real_fesetround(int mode);
int __wrap_fesetround(int mode) { return switches++, __real_fesetround(mode); }
#define COSTS(count, call) (switches = 0, call, EXPECT(switches == (count)), IS_NEAREST())

enum { N = 100 };
static double x[N], y[N];
static int index_of(int i) { return i % N; }
static void outside(void) { IS_NEAREST(); }
static int count(void) { return outside(), N; }

static void loop_in_block(void) {
#pragma STDC FENV_ROUND FE_UPWARD
  for (int i = 0; i < N; i++)
    y[i] = sqrt(fabs(x[index_of(i)])) / 3;
}

static void block_in_loop(void) {
  for (int k = 0; k < 3; k++)
#pragma GCC unroll 2
    for (int i = 0; i < N; i++) {
#pragma STDC FENV_ROUND FE_UPWARD
      if (x[i] < 0)
        continue;
      y[i] = x[i] / 3;
    }
}

static void rare_call(void) {
#pragma STDC FENV_ROUND FE_UPWARD
  for (int i = 0; i < N; i++) {
    if (i == 7)
      outside();
    y[i] = x[i] / 3;
  }
}

static void counted_once(void) {
#pragma STDC FENV_ROUND FE_UPWARD
  for (int i = 0, n = count(); i < n; i++)
    y[i] = x[i] / 3;
}

static void run_of_calls(void) {
#pragma STDC FENV_ROUND FE_UPWARD
  outside();
  y[0] = x[0] / 3;
  y[1] = x[1] / 3;
  outside();
  outside();
}

static void in_branch(int wanted) {
#pragma STDC FENV_ROUND FE_UPWARD
  if (wanted)
    for (int i = 0; i < N; i++)
      y[i] = x[i] / 3;
}

static void loop_of_gotos(void) {
#pragma STDC FENV_ROUND FE_UPWARD
  int i = 0;
again:
  y[i] = x[i] / 3;
  if (++i < N)
    goto again;
}

static void side_by_side(void) {
  y[2] = x[2] / 3;
  {
#pragma STDC FENV_ROUND FE_DOWNWARD
    y[0] = x[0] / 3;
  }
  {
#pragma STDC FENV_ROUND FE_UPWARD
    y[1] = x[1] / 3;
  }
  {
#pragma STDC FENV_ROUND FE_UPWARD
    y[3] = x[3] / 3;
  }
}

int main(void) {
  for (int i = 0; i < N; i++)
    x[i] = opaque(1);
  COSTS(2, loop_in_block());
  EXPECT(y[N - 1] == UP);
  COSTS(2, block_in_loop());
  EXPECT(y[N - 1] == UP);
  COSTS(4, rare_call());
  COSTS(4, counted_once());
  COSTS(2, run_of_calls());
  COSTS(0, in_branch(0));
  COSTS(2, in_branch(1));
  COSTS(2, loop_of_gotos());
  EXPECT(y[0] == UP && y[N - 1] == UP);
  COSTS(3, side_by_side());
  EXPECT(y[0] == NEAR && y[1] == UP && y[2] == NEAR && y[3] == UP);
}
