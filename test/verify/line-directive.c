// A #line of the user's does not part a region from its host.
// RUN: fenv-outline --force --verify %s 2>&1 | FileCheck %s --implicit-check-not=verify-
// CHECK: 3 0 0 0 act{{$}}
double act(double a) {
  a = a * a;
#line 500 "grammar.y"
  {
#pragma STDC FENV_ACCESS ON
    a = a / 3;
  }
  return a;
}
