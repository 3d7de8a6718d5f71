// A vector loop evaluates nothing that the scalar loop would not reach.
// RUN: %check %s
#include "test.h"
#include <vector>
#pragma STDC FENV_ACCESS ON

#define KERNEL __attribute__((noinline)) static

enum { LENGTH = 101 };

struct Weights {
  double gain, values[LENGTH];
};

KERNEL void by_member(double *out, const double *in, const Weights *weights, int n) {
  for (int i = 0; i < n; i++) {
    double third = in[i] / 3;
    if (weights != nullptr)
      third *= weights->values[i];
    out[i] = third;
  }
}

KERNEL void by_array(double *out, const double *in, const Weights weights[], int n) {
  for (int i = 0; i < n; i++)
    out[i] = weights ? in[i] / 3 * weights->gain : in[i] / 3;
}

KERNEL void by_vector(double *out, const double *in, const std::vector<double> *weights, int n) {
  for (int i = 0; i < n; i++) {
    double third = in[i] / 3;
    if (weights != nullptr)
      third *= weights->data()[i];
    out[i] = third;
  }
}

KERNEL void share(std::vector<double> &values, int total, int count) {
  for (double &value : values) {
    const int each = total / count;
    value = value / each;
  }
}

KERNEL int count_overflows(double *out, const double *in, int n) {
  int count = 0;
  for (int i = 0; i < n; i++) {
    feclearexcept(FE_OVERFLOW);
    out[i] = in[i] * in[i];
    if (!fetestexcept(FE_OVERFLOW))
      continue;
    count++;
  }
  return count;
}

int main() {
  static double in[LENGTH] = {3, 6, 9, 1e300}, out[LENGTH];
  const Weights *volatile no_weights = nullptr;
  const std::vector<double> *volatile no_vector = nullptr;
  by_member(out, in, no_weights, LENGTH);
  EXPECT(out[0] == 1);
  by_array(out, in + 1, no_weights, LENGTH - 1);
  EXPECT(out[0] == 2);
  by_vector(out, in + 2, no_vector, LENGTH - 2);
  EXPECT(out[0] == 3);
  std::vector<double> empty;
  share(empty, 100, (int)opaque(0));
  EXPECT(count_overflows(out, in, LENGTH) == 1);
}
