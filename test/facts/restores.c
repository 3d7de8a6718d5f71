// What does, and does not, clear the flags or put the mode back.
// DEFINE: %{say} = fenv-outline --force --explain %s -o %t.c --
// RUN: %{say} -DDO='fesetenv(FE_DFL_ENV); TEST' 2>&1 | FileCheck %s --check-prefix=FREE
// RUN: %{say} -DDO='fesetmode(FE_DFL_MODE); TEST' 2>&1 | FileCheck %s --check-prefix=FLAGS
// RUN: %{say} -DDO='feupdateenv(FE_DFL_ENV); TEST' 2>&1 | FileCheck %s --check-prefix=FLAGS
// RUN: %{say} -DDO='femode_t m; fegetmode(&m); feclearexcept(FE_ALL_EXCEPT); fesetmode(&m); TEST' \
// RUN:   2>&1 | FileCheck %s --check-prefix=FREE
// RUN: %{say} -DDO='fenv_t e; feholdexcept(&e); feupdateenv(&e); TEST' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=FLAGS
//
// A pointer calls the function that it starts with only if nothing changes it.
// RUN: %{say} -DDO='int (*set)(int) = fesetround; int m = fegetround(); set(n); set(m)' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=FREE
// RUN: %{say} -DDO='int (*set)(int) = ignore; if (n) set = fesetround; set(n)' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=MODE
// RUN: %{say} -DDO='setter(n)' 2>&1 | FileCheck %s --check-prefix=MODE
//
// A function in a cycle of calls does what the others in it do.
// RUN: %{say} -DDO='int m = fegetround(); ping(n); fesetround(m); pong(n)' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=MODE
// FREE: [outlined]
// FLAGS: [flags-not-cleared]
// MODE: [mode-outlives-region]
#define _GNU_SOURCE
#include <fenv.h>

#define TEST n = fetestexcept(FE_DIVBYZERO)
int ignore(int);
int (*setter)(int) = fesetround;

static void ping(int n);
static void pong(int n) {
  if (n)
    ping(n - 1);
}
static void ping(int n) {
  pong(n);
  fesetround(FE_UPWARD);
}

double host(double a, int n) {
  a /= n;
  {
#pragma STDC FENV_ACCESS ON
    DO;
  }
  return a + n;
}
