// What a region calls may be inlined into it, even its own host, and a region may hold ordinary code.
// RUN: fenv-outline --force --verify %s -- -O2 2>&1 | FileCheck %s --implicit-check-not=verify-
// CHECK: {{[1-9][0-9]*}} 0 0 0 descend{{$}}
// CHECK-NEXT: - {{[1-9][0-9]*}} - 0 descend_fenv_{{[0-9]}}
static inline double triple(double x) {
  return x * 3;
}

double descend(double a, int depth) {
  a = a * a;
  {
#pragma STDC FENV_ACCESS ON
    a = triple(a) / 7;
    {
#pragma STDC FENV_ACCESS OFF
      a = a * a;
    }
    if (depth > 0)
      a = descend(a, depth - 1);
  }
  return a;
}
