// A cast to a reference converts nothing, so its operand gets no fence. A cast of a value does.
// RUN: fenv-outline --compiler %gxx %s -o %t.cpp && %gxx -O2 -fno-strict-aliasing %t.cpp -o %t && %t
#include <cfenv>
#pragma STDC FENV_ACCESS ON

template <class T> float convert(T, const int &whole) { return (float)whole; }

int main() {
  unsigned bits = 0x3f800000;
  float one = (float &)bits;
  std::fesetround(FE_UPWARD);
  float above = convert(0, 16777217);
  return (unsigned &)one != bits || above != 16777218.0f;
}
