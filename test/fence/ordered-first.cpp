// The runtime's namespace depends on the target, so the part that declares it must come first.
// REQUIRES: x86-64
// RUN: fenv-outline --compiler %clangxx %s -o %t.cpp -- -mavx2 2>&1 | count 0
// RUN: %clangxx -mavx2 -fsyntax-only %t.cpp
#include <algorithm>
#pragma STDC FENV_ACCESS ON

double least(const double *x) { return std::min({x[0], x[1], x[2]}); }
double lower(const double *x) { return std::minmax(x[0], x[1]).first; }
