/* The output draws no warning that the original does not.
 * DEFINE: %{flags} = -Wall -Wextra -pedantic -Wcast-qual -Wshadow -Wconversion -Wundef \
 * DEFINE:   -Wunused-macros -Werror -O2 %t.c -o %t -lm
 * RUN: %fenv-outline --force --compiler %clang %s -o %t.c -- -std=c99 2>&1 | count 0
 * RUN: %clang -std=c99 %{flags} && %t
 * RUN: %fenv-outline --force --compiler %gcc %s -o %t.c -- -std=c99 2>&1 | count 0
 * RUN: %gcc -std=c99 %{flags} && %t
 */
#include "test.h"

inline double external(double x) {
  {
#pragma STDC FENV_ACCESS ON
    x /= 2;
  }
  return x;
}
extern double external(double);

static double rows(int n, double m[restrict n][n]) {
  {
#pragma STDC FENV_ACCESS ON
    m++;
    m[0][0] /= 2;
  }
  return m[0][0];
}

static double x_ptr;

static double shadow(double x) {
  double *alias = &x;
  {
#pragma STDC FENV_ACCESS ON
    x /= 2;
  }
  return *alias;
}

static double dead_store(double x) {
  double last = x;
  if (last > 1) {
#pragma STDC FENV_ACCESS ON
    last = x / 2;
    return x;
  }
  return last;
}

static double macros(double x) {
#define ONLY_INSIDE 2
#define ONLY_OUTSIDE 3
  {
#pragma STDC FENV_ACCESS ON
#define ONLY_AFTER 4
    x /= ONLY_INSIDE;
  }
  return x * ONLY_OUTSIDE * ONLY_AFTER;
}

#define STRICT _Pragma("STDC FENV_ACCESS ON")
#define LEAVE(value) return value
#define LEAVE_IF(test) if (test) LEAVE(1)

static double written_out(double x) {
  {
    STRICT
    LEAVE_IF(x > 1);
  }
  return 0;
}

static double variable_type(int n) {
  typedef double line[n];
  {
#pragma STDC FENV_ACCESS ON
    return (double)sizeof(line) / 2;
  }
}

#ifdef __SIZEOF_INT128__
static double extension(double x) {
  __extension__ __int128 wide = 4;
  {
#pragma STDC FENV_ACCESS ON
    x /= (double)wide++;
  }
  return x + (double)wide;
}
#endif

int main(void) {
  double m[2][2] = {{0, 0}, {4, 0}};
  EXPECT(external(4) == 2 && rows(2, m) == 2 && shadow(4) == 2 + x_ptr && dead_store(4) == 4);
  EXPECT(macros(2) == 12 && variable_type(2) == 8 && written_out(2) == 1);
#ifdef __SIZEOF_INT128__
  EXPECT(extension(4) == 6);
#endif
  return 0;
}
