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
  // CHECK: one iteration depends on an element of another
  for (int i = 1; i < n; i++)
    out[i] = a[i] * total, a[i] = out[i - 1];
  // CHECK: it does too little with elements that are not consecutive
  for (int i = 0; i < n; i++)
    out[i] *= a[5 * i];
  // CHECK: its condition does not compare the counter with a fixed bound
  for (int i = 0; i < n;)
    i++, out[i] *= a[i];
  // CHECK: it does not step evenly through its elements
  for (int i = 0; i < n; i++) {
    double x = *a;
    out[i] = x < total ? *a++ : total;
  }
  // CHECK: it tests a flag that the same iteration has not cleared
  for (int i = 0; i < n; i++)
    out[i] *= a[i], whole[i] = fetestexcept(FE_INEXACT);
  // CHECK: it clears another flag after it has tested one
  for (int i = 0; i < n; i++) {
    (void)feclearexcept(FE_OVERFLOW);
    out[i] *= total;
    if (fetestexcept(FE_OVERFLOW))
      continue;
    (void)feclearexcept(FE_UNDERFLOW);
  }
  // CHECK: an array that only some calls use may be null
  for (int i = 0; i < n; i++)
    out[i] *= a != 0 ? a[i] : total;
  // CHECK: an arm of its branch reads what other iterations do not
  for (int i = 0; i < n; i++)
    if (out[i] > total)
      out[i] *= ((struct { double v[99]; } *)a)->v[i];
  // CHECK: it steps a counter in some iterations only
  for (int i = 0; i < n; i++) {
    (void)feclearexcept(FE_OVERFLOW);
    out[i] *= total;
    (void)(fetestexcept(FE_OVERFLOW) && (*a++ = 1));
  }
  // CHECK: it touches volatile or atomic data
  for (int i = 0; i < n; i++)
    out[i] *= *port;
  // CHECK: it can exit early
  for (int i = 0; i < n; i++)
    if ((out[i] *= a[i]) > total)
      break;
  // CHECK: an arm of its branch reads what other iterations do not
  for (int i = 0; i < n; i++)
    out[i] = out[i] < total ? *a : total;
  // CHECK: it does not step evenly through its elements
  for (int i = 0; i < n; i++) {
    if (*a < total)
      continue;
    out[i] *= *a;
    a++;
  }
  // CHECK: it holds a loop that does not count between fixed bounds
  for (int i = 0; i < n; i++)
    for (int k = 0; k < i; k++)
      out[i] += a[k];
  // CHECK: the arms of its branches cost too much to take them all
  for (int i = 0; i < n; i++)
    out[i] = a[i] < total ? total / a[i] / a[i] / a[i] : total;
  // CHECK: it does not step evenly through its elements
  for (int i = 0; i < n; i++)
    out[i] *= a[(unsigned char)i];
  // CHECK: each iteration stores to the same place
  for (int i = 0; i < n; i++)
    sum = a[i] * total;
  // CHECK: its counter is not a local int or wider integer
  for (unsigned char i = 0; i < n; i++)
    out[i] *= a[i];
  // CHECK: its condition does not compare the counter with a fixed bound
  for (int i = 0; i < whole[i]; i++)
    out[i] *= a[i];
  // CHECK: 'exp', which has no exact vector form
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
