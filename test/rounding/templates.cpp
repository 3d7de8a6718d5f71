// A template is lowered for built-in types, and says so to any other.
// RUN: %check --no-force %s
// RUN: not %clangxx -fsyntax-only -iquote %S -DCLASS %t.d/templates.cpp 2>&1 | grep 'applied for built-in'
#include "round.h"
#include <cmath>

struct Unrelated {};
Unrelated operator/(Unrelated, Unrelated);

template <class T> static T third(T x) {
#pragma STDC FENV_ROUND FE_UPWARD
  return x / 3.0;
}

template <class Real> struct Scaler {
  Real by;
  void roots(const Real *from, Real *to, int n) const {
    for (int i = 0; i < n; i++) {
#pragma STDC FENV_ROUND FE_DOWNWARD
      Real root = std::sqrt(from[i]);
      to[i] = root / by;
    }
  }
};

#ifdef CLASS
struct Number {
  Number operator/(double) const;
};
Number refused = third(Number());
#endif

int main() {
  EXPECT(third(opaque(1)) == UP && third(float(opaque(5))) == 0x1.aaaaacp+0f);
  double from = opaque(1), to;
  Scaler<double>{opaque(10)}.roots(&from, &to, 1);
  EXPECT(to == 0x1.9999999999999p-4);
  IS_NEAREST();
}
