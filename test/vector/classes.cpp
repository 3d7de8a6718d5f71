// Objects that are made zero, members that an instance replaces, and truth values as arguments.
// RUN: %check %s
#include "test.h"
#pragma STDC FENV_ACCESS ON

struct Pair {
  double x, y;
};
struct Weighted {
  double x, weight = 2;
};

static void zeros(float *out, const float *a, int n) {
  for (int i = 0; i < n; i++) {
    Pair pair{a[i] * 3, a[i]};
    if (pair.x < 0)
      pair = Pair();
    out[i] = float(pair.x + (a[i] < 0 ? Weighted() : Weighted{a[i], 1}).x);
  }
}
// SAYS: loop vectorised

template <class T> struct Stage {
  static float gain(float x) { return x * 3; }
  static void run(float *x, int n) {
    for (int i = 0; i < n; i++)
      x[i] = gain(x[i]);
  }
};
// SAYS: it calls 'gain', which may be replaced
template <class T> struct Stage<T *> {
  static float gain(float x) { return x * 3; }
  static void run(float *x, int n) {
    for (int i = 0; i < n; i++)
      x[i] = gain(x[i]);
  }
};
// SAYS: it calls 'gain', which may be replaced
template <> float Stage<int>::gain(float x) { return x * 5; }
template <> float Stage<int *>::gain(float x) { return x * 2; }

template <bool Inverts, class T> static void scale(T *x, int n) {
  for (int i = 0; i < n; i++)
    x[i] = Inverts ? 5 / x[i] : x[i] / 5;
}
// TEXT: if constexpr (Inverts == 1U &&

template <class T> static void shift(T *x, auto by, int n) {
  for (int i = 0; i < n; i++)
    x[i] = x[i] + T(by / 2);
}
// SAYS: loop not vectorised: its types depend on a template parameter

int main() {
  float a[101], out[101];
  for (volatile float &x : a)
    x = -1;
  zeros(out, a, 101);
  Stage<int>::run(a, 101);
  Stage<int *>::run(a, 101);
  scale<true>(a, 101);
  EXPECT(out[0] == 0 && a[0] == -0.5);
  shift(a, 3, 101), shift(a, 3.0, 101);
  EXPECT(a[0] == 2);
}
