// Source that is rewritten in place goes on following its macros, typedefs and constants.
// RUN: cp %s %t.c && %fenv-outline --force -i %t.c 2>&1 | count 0
// RUN: grep -v '^//' %t.c | FileCheck %s
// RUN: %clang -Wall -Wextra -Werror -O2 %t.c -o %t -lm && %t
// RUN: %clang -Wall -Wextra -Werror -O2 -DOTHER %t.c -o %t -lm && %t
// RUN: %gcc -Wall -Wextra -Werror -O2 -DOTHER %t.c -o %t -lm && %t
#include "test.h"

#ifdef OTHER
#define N 8
#define REAL double
#define CONST const
#define RESTRICT __restrict
#define LOCAL static inline
#define NAME(name) name##_wide
enum { WIDTH = 5 };
#else
#define N 4
#define REAL float
#define CONST
#define RESTRICT
#define LOCAL static
#define NAME(name) name##_narrow
enum { WIDTH = 3 };
#endif

typedef REAL row[N];
REAL global;

// CHECK: double matrix_fenv_1(double (*m)[N], double (*e)[WIDTH], double r)
static double matrix(void) {
  double m[N][N], e[2][WIDTH], r = 0;
  for (int i = 0; i < N * N; i++)
    m[i / N][i % N] = e[i % 2][i % WIDTH] = i;
  e[1][0] = 100;
  {
#pragma STDC FENV_ACCESS ON
    r += m[1][1] + e[1][0];
  }
  return r;
}

// CHECK: REAL fenv_value;
// CHECK: CONST REAL *in, REAL (*scale)(REAL), row v, REAL (*all_ptr)[N],
LOCAL REAL NAME(elements)(CONST REAL *RESTRICT in, REAL (*scale)(REAL)) {
  row v = {1};
  REAL all[N] = {0}, sum = 1;
  __typeof__(global) third = (REAL)1 / 3;
  {
#pragma STDC FENV_ACCESS ON
    sum += scale(in[1]) + v[0] + (REAL)(sizeof all / sizeof all[0]);
    if (sum > 0)
      return sum * third;
  }
  return sum;
}

static REAL twice(REAL x) { return 2 * x; }

// CHECK: {{^ *}}REAL __attribute__((vector_size(N * 2 * sizeof(REAL)))) *v_ptr
static unsigned long lanes(void) {
  REAL __attribute__((vector_size(N * 2 * sizeof(REAL)))) v = {1};
  enum { COLUMNS = N + 1 };
  double table[2][COLUMNS] = {{0}, {7}};
  {
#pragma STDC FENV_ACCESS ON
    v[0] += 1;
    return sizeof v + (unsigned long)table[1][0];
  }
}

int main(void) {
  REAL in[] = {0, 3};
  EXPECT(matrix() == N + 1 + 100);
  EXPECT(NAME(elements)(in, twice) == (REAL)((8 + N) * ((REAL)1 / 3)));
  EXPECT(lanes() == N * 2 * sizeof(REAL) + 7);
}
