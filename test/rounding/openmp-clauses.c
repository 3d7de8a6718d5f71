// Reductions, scans and atomic updates keep their forms, and take the direction.
// REQUIRES: openmp
// RUN: %check %s -- -fopenmp
// RUN: cp %s %t.c && fenv-outline -i --runtime %t.h %t.c -- -fopenmp -I%S
// RUN: %gcc -O2 -fopenmp -I%S %t.c -lm -o %t && %t
#include "round.h"

#pragma STDC FENV_ROUND FE_UPWARD
// Each thread's part is exact, so only their sum rounds.
static double total(const double *x, int n) {
  double sum = 0;
  int count = 0;
#pragma omp parallel for reduction(+ : sum, count) num_threads(2) schedule(static, 1)
  for (int i = 0; i < n; i++)
    sum += x[i], count++;
  return count == n ? sum : 0;
}

static double in_lanes(double sum, double tiny) {
_Pragma("omp parallel for simd reduction(+ : sum) num_threads(2)")
  for (int i = 0; i < 8; i++)
    sum += tiny;
  return sum;
}

static double scanned(double x) {
  double all[4];
  int count = 0;
#pragma omp parallel for reduction(inscan, + : count) num_threads(2)
  for (int i = 0; i < 4; i++) {
    count += x > 0;
#pragma omp scan inclusive(count)
    all[i] = x / count;
  }
  return all[2];
}

static int atomic(double x) {
  double spelled = x, captured = x, before, after;
#pragma omp atomic update
  spelled = spelled / 3;
#pragma omp atomic capture
  {
    before = captured;
    captured /= 3;
  }
#pragma omp atomic capture
  after = before /= 3;
  return spelled == UP && captured == UP && after == UP;
}
#pragma STDC FENV_ROUND FE_DYNAMIC

static int lanes_then_nearest(double sum, int n) {
#pragma STDC FENV_ACCESS ON
  fesetround(FE_UPWARD);
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += 0x1p-80;
  fesetround(FE_TONEAREST);
  return n > 2 && sum > 1;
}

int main(void) {
  double parts[] = {opaque(1), 0x1p-80};
  EXPECT(total(parts, 2) > 1 && in_lanes(parts[0], parts[1]) > 1);
  EXPECT(scanned(parts[0]) == UP && atomic(parts[0]));
  EXPECT(lanes_then_nearest(parts[0], (int)opaque(8)));
  IS_NEAREST();
}
