// --explain names what keeps each loop scalar, and a file with nothing to gain keeps its bytes.
// RUN: %fenv-outline --explain --compiler %clang %s -o %t.c 2>&1 | FileCheck %s
// RUN: cmp %s %t.c
#include <fenv.h>
#include <math.h>
#pragma STDC FENV_ACCESS ON

double sum;
void refuse(double *out, double *a, volatile double *port, int *whole, double total, int n) {
  // CHECK: 'total' is carried from one iteration to the next
  for (int i = 0; i < n; i++)
    total += a[i], out[i] = total;
  // CHECK: one iteration depends on an element of another
  for (int i = 1; i < n; i++)
    out[i] = out[i - 1] * a[i];
  // CHECK: its loads would straddle the stores just before them
  for (int i = 1; i < n; i++)
    out[i] = a[i] * total, a[i] = out[i - 1];
  // CHECK: it walks its arrays in opposite directions
  for (int i = 0; i < n; i++)
    out[i] *= a[n - i];
  // CHECK: its condition does not compare the counter with a fixed bound
  for (int i = 0; i < n;)
    i++, out[i] *= a[i];
  // CHECK: it does not read consecutive elements
  for (int i = 0; i < n; i++) {
    double x = *a;
    out[i] = x < total ? *a++ : total;
  }
  // CHECK: it calls into the environment
  for (int i = 0; i < n; i++)
    out[i] *= a[i], feclearexcept(FE_INEXACT);
  // CHECK: it touches volatile or atomic data
  for (int i = 0; i < n; i++)
    out[i] *= *port;
  // CHECK: it can exit early
  for (int i = 0; i < n; i++)
    if ((out[i] *= a[i]) > total)
      break;
  // CHECK: it stores an element in some iterations only
  for (int i = 0; i < n; i++)
    if (a[i] != total)
      out[i] /= a[i];
  // CHECK: an arm of its branch reads what other iterations do not
  for (int i = 0; i < n; i++)
    out[i] = out[i] < total ? a[i] : total;
  // CHECK: an arm of its branch has a conversion that could raise a flag
  for (int i = 0; i < n; i++)
    out[i] = a[i] < total ? (float)a[i] : total;
  // CHECK: the arms of its branches cost too much to take them all
  for (int i = 0; i < n; i++)
    out[i] = a[i] < total ? total / a[i] / a[i] / a[i] : total;
  // CHECK: the arms of its branch are not one assignment each, to the same place
  for (int i = 0; i < n; i++)
    if (a[i] < total)
      out[i] *= total;
    else
      a[i] *= total;
  // CHECK: it does not read consecutive elements
  for (int i = 0; i < n; i++)
    out[i] *= a[(unsigned char)i];
  // CHECK: it does not store to consecutive elements
  for (int i = 0; i < n; i++)
    sum = a[i] * total;
  // CHECK: its counter is not a local int or wider integer
  for (unsigned char i = 0; i < n; i++)
    out[i] *= a[i];
  // CHECK: its condition does not compare the counter with a fixed bound
  for (int i = 0; i < whole[i]; i++)
    out[i] *= a[i];
  // CHECK: 'exp' has no exact vector form
  for (int i = 0; i < n; i++)
    out[i] = exp(a[i]);
  // CHECK: it has too few iterations to gain
  for (int i = 0; i < 3; i++)
    out[i] *= a[i];
  // CHECK: it uses __LINE__, __COUNTER__ or FLT_ROUNDS
  for (int i = 0; i < n; i++)
    out[i] *= __LINE__;
  // CHECK: it holds a preprocessor directive
  for (int i = 0; i < n; i++) {
#ifdef TWICE
    out[i] *= a[i];
#endif
    out[i] *= a[i];
  }
  // CHECK: a pragma or an attribute applies to it
#pragma clang loop unroll(disable)
  for (int i = 0; i < n; i++)
    out[i] *= a[i];
#define IVDEP _Pragma("GCC ivdep")
  // CHECK: a pragma or an attribute applies to it
  IVDEP for (int i = 0; i < n; i++)
    out[i] *= a[i];
}
