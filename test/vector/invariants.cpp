// What stays the same in a loop keeps its casts, needs no address, and may hold commas.
// RUN: %check %s
#include "test.h"
#pragma STDC FENV_ACCESS ON

template <int R, int C> struct Grid {
  static const int size = R * C;
};
#define SIZE Grid<8, 10>::size
typedef double real, Pair __attribute__((vector_size(16)));
struct __attribute__((packed)) Packed {
  char tag;
  double gain, values[80];
};

static void casts(double *x, int k, int n, long big) {
  for (int i = 0; i < Grid<8, 10>::size; i++)
    x[i] *= static_cast<double>(k) / static_cast<double>(n);
  for (int i = 0; i < SIZE; i++)
    x[i] *= real(k) / (real)n + k / n;
  for (int i = 0; i < SIZE; i++)
    x[i] += float(big) - (signed char)(k + 256) * double(Grid<1, 2>::size);
  // SAYS-COUNT-3: loop vectorised
}

static void places(double *x, Pair pair, Packed &packed, double &first, int n) {
  for (int i = 0; i < n; i++)
    x[i] = x[i] * pair[1];
  for (int i = 0; i < n; i++)
    x[i] = x[i] * packed.gain;
  for (int i = 0; i < n; i++)
    packed.values[i] = x[i] * 3;
  for (int i = 0; i < n; i++)
    x[i] = x[i] * 0.5L;
  // SAYS-COUNT-4: loop not vectorised
  for (int i = 0; i < n; i++)
    x[i] = x[i] + first;
  // SAYS: loop vectorised, with 1 overlap check
}

struct View {
  const double &gain;
};

template <int Count> static void through_member(double *x) {
  const View view = {x[1]};
  for (int i = 0; i < Count; i++)
    x[i] = x[i] * view.gain;
  // SAYS: loop vectorised, with 1 overlap check
}

static void merge(double *out, const double *a, const double *b, int n) {
  while (n--) {
    double x = *a, y = *b;
    *out++ = x < y ? *a++ : *b++;
  }
  // SAYS: loop not vectorised
}

static void to_the_limit(double *x) {
  for (int i = 0; i < 64; i++) {
    int k = 0x7fffffff - 63 + i;
    x[i] = k;
  }
  // SAYS: loop vectorised
}

static void renamed(double *x) {
  double t = 0;
  [&, &same = t] {
    for (int i = 0; i < 80; i++)
      t = x[i], x[i] = same * 2;
  }();
  // SAYS: loop vectorised, with 3 overlap checks
}

int main() {
  double x[80];
  for (double &element : x)
    element = opaque(16);
  casts(x, 3, 4, 16777217);
  EXPECT(x[0] == 16777219 && x[79] == 16777219);
  for (double &element : x)
    element = opaque(1);
  Packed packed = {0, 3, {}};
  places(x, Pair{1, 2}, packed, x[1], 80);
  EXPECT(x[0] == 6 && x[1] == 6 && x[2] == 9 && x[79] == 9 && packed.values[79] == 18);
  through_member<80>(x);
  EXPECT(x[1] == 36 && x[79] == 9 * 36);
  double rising[80];
  for (int i = 0; i < 80; i++)
    rising[i] = i;
  merge(x, rising, rising, 80);
  EXPECT(x[1] == 0 && x[79] == 39);
  to_the_limit(x);
  EXPECT(x[63] == 0x7fffffff && x[64] == 32);
  renamed(x);
  EXPECT(x[64] == 64);
}
