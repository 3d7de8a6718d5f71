// --explain says how each capture is passed, and why one is passed by pointer.
// RUN: %check %s
#include "test.h"

static double passes(double read, double changed) {
  FREED();
  double aliased = 1, *alias = &aliased, row[2] = {1, 2};
  {
#pragma STDC FENV_ACCESS ON
    changed /= read;
    aliased += row[1];
  }
  return changed + *alias;
}
// SAYS: explain-captures.c:[[@LINE-6]]:1: remark: outlined into 'passes_fenv_1'
// SAYS-DAG: by value: read
// SAYS-DAG: by value and returned: changed
// SAYS-DAG: by pointer: aliased (its address is taken)
// SAYS-DAG: as an array: row

int main(void) {
  printf("%g\n", passes(opaque(2), 1));
}
// OUT: 3.5
