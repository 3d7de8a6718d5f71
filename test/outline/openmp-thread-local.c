// Each thread of a construct in the region keeps its own object.
// REQUIRES: openmp
// RUN: %check --only gcc %s -- -fopenmp
#include "test.h"

static int distinct(void) {
  static _Thread_local int visits;
  int most = 0;
  {
#pragma STDC FENV_ACCESS ON
#pragma omp parallel num_threads(2)
    {
#pragma omp critical
      most = ++visits > most ? visits : most;
    }
  }
  return most;
}

int main(void) { EXPECT(distinct() == 1); }
