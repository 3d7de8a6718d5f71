// Where the flags warn of C's casts, a fence spells its conversion as a static_cast.
// DEFINE: %{flags} = -Wold-style-cast -Werror -O2
// RUN: fenv-outline --launch %gxx %{flags} %s -o %t && %t
// RUN: fenv-outline --launch %clangxx %{flags} %s -o %t && %t
// RUN: cp %s %t.cpp && fenv-outline -i --compiler %gxx %t.cpp -- %{flags} 2>&1 | count 0
// RUN: %gxx %{flags} %t.cpp -o %t && %t
#include <cfenv>
#pragma STDC FENV_ACCESS ON

typedef float real;

static real narrowed(int mode, double x, int n) {
  std::fesetround(mode);
  real result = x;
  return result * n;
}

int main(int argc, char **) {
  return !(narrowed(FE_DOWNWARD, 0.1, argc) < narrowed(FE_UPWARD, 0.1, argc));
}
