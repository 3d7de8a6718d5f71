// The standard containers whose elements are contiguous.
// RUN: %check %s
// RUN: %fenv-outline --explain %s -o %t.cpp -- -std=c++20 -D_GLIBCXX_ASSERTIONS -I%root/test/support 2>&1 | FileCheck %s
// CHECK: loop not vectorised: it calls 'operator[]'
// RUN: cp %s %t.in-place.cpp
// RUN: %fenv-outline --explain -i %t.in-place.cpp -- -std=c++20 -I%root/test/support 2>&1 | FileCheck %s --check-prefix=PLACE
// PLACE: this may be another kind of container in another build
#include "test.h"
#include <cmath>
#include <span>
#include <vector>
#pragma STDC FENV_ACCESS ON

static void norms(std::vector<double> &out, std::span<const double> a) {
  for (std::size_t i = 0; i < a.size(); ++i)
    out[i + 1] = std::sqrt(std::abs(a[i])) * out[0];
}
// SAYS: loop vectorised

int main() {
  std::vector<double> out(81, opaque(1)), a(80, opaque(-4));
  norms(out, a);
  EXPECT(out[1] == 2 && out[80] == 2);
  out[0] = 4;
  norms(out, std::span(out).first(80));
  EXPECT(out[1] == 8 && out[2] > 11);
}
