// A class template's member may override, though no node names its instance. So may a local class's.
// RUN: %check %s
// RUN: grep -v '^#pragma' %s > %t.cpp
// RUN: fenv-outline --strict=used --launch %gxx -O2 -I%S/../support %t.cpp -o %t && %t
#include "test.h"

static double down(double a) { return -(-a * a); }

template <class T> struct Function {
  virtual ~Function() = default;
  virtual T at(T) const = 0;
};
template <class T> struct Square : Function<T> {
  T at(T a) const override { return -(-a * a); }
};
template <class T> struct Unmarked : Function<double> {
  T at(T a) const { return -(-a * a); }
};
template <class T> struct Calling : Function<T> {
  T at(T a) const override { return down(a); }
};

const Function<double> *make_local() {
  static const struct : Function<double> {
    double at(double a) const override { return -(-a * a); }
  } local;
  return &local;
}
static const Function<double> *const local = make_local();

#pragma STDC FENV_ACCESS ON

int main() {
  Square<double> square;
  Unmarked<double> unmarked;
  Calling<double> calling;
  const Function<double> *volatile functions[] = {&square, &unmarked, &calling, local};
  fesetround(FE_UPWARD);
  for (auto &function : functions)
    EXPECT(function->at(opaque(0.1)) == 0x1.47ae147ae147bp-7);
}
