// A rewrite may spell a conversion as a cast, and may hide from the host that a variable is constant.
// RUN: fenv-outline --force --verify %s 2>&1 | FileCheck %s --implicit-check-not=verify-
// CHECK: {{[1-9]}} 0 0 0 mix{{$}}
double mix(double a, signed char small, unsigned short positive) {
  float unchanged = 0;
  {
#pragma STDC FENV_ACCESS ON
    a = a + small - positive;
    _Generic(a, float: unchanged, default: a) = a / 3;
  }
  return a + unchanged;
}
