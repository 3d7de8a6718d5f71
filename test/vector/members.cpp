// C++ loops over pointers, arrays, members and references.
// RUN: %check %s
#include "test.h"
#pragma STDC FENV_ACCESS ON

struct Row {
  double *values, offsets[40];
  int size;

  void divide(const double &by) {
    for (int i = 0; i < size; ++i) {
      const auto sum = values[i] + offsets[i];
      values[i] = sum / by * static_cast<float>(1);
    }
  }
};
// SAYS: loop vectorised

int main() {
  double values[40];
  for (double &value : values)
    value = opaque(6);
  Row row{values, {}, 40};
  row.divide(opaque(2));
  EXPECT(values[0] == 3 && values[39] == 3);
  row.divide(values[1]);
  EXPECT(values[1] == 1 && values[2] == 3 && values[39] == 3);
}
