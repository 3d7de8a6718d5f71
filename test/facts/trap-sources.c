// Each way of enabling traps keeps a host that they can reach, and no other.
// REQUIRES: x86-64
// DEFINE: %{say} = fenv-outline --force --explain %s -o %t.c --
// RUN: %{say} -DON='feenableexcept(FE_INVALID)' 2>&1 | FileCheck %s
// RUN: %{say} -DON='fesetenv(FE_NOMASK_ENV)' 2>&1 | FileCheck %s
// RUN: %{say} -DON='_mm_setcsr(_mm_getcsr() & ~_MM_MASK_INVALID)' 2>&1 | FileCheck %s
// RUN: %{say} -DON='_MM_SET_EXCEPTION_MASK(_MM_MASK_INEXACT)' 2>&1 | FileCheck %s
// RUN: %{say} -DON='_mm_setcsr(0x1d80)' 2>&1 | FileCheck %s
// RUN: %{say} -DON='unsigned c = _mm_getcsr(); c &= ~0x80u; _mm_setcsr(c)' 2>&1 | FileCheck %s
// RUN: %{say} -DON='fenv_t e; fegetenv(&e); e.__mxcsr &= ~0x80u; fesetenv(&e)' 2>&1 | FileCheck %s
// RUN: %{say} -DON='_mm_setcsr(_mm_getcsr() | 0x8040)' 2>&1 | FileCheck %s --check-prefix=FREE
// RUN: %{say} -DON='_MM_SET_ROUNDING_MODE(_MM_ROUND_UP)' 2>&1 | FileCheck %s --check-prefix=FREE
// RUN: %{say} -DON= -DEARLY='__attribute__((constructor)) static' 2>&1 | FileCheck %s --check-prefix=ALL
// RUN: %{say} -DON= -DEARLY= 2>&1 | FileCheck %s --check-prefix=ALL
// CHECK: remark: outlined into 'before_fenv_1'
// CHECK: once freed 'during' {{.*}} [traps-enabled]
// FREE: remark: outlined into 'before_fenv_1'
// FREE: remark: outlined into 'during_fenv_1'
// ALL: 'early' enables traps, and once freed 'before'
// ALL: 'early' enables traps, and once freed 'during'
#define _GNU_SOURCE
#include <fenv.h>
#include <xmmintrin.h>

#ifdef EARLY
EARLY void early(void) { feenableexcept(FE_INVALID); }
#endif

static double before(double a) {
  a *= 3;
  {
#pragma STDC FENV_ACCESS ON
    a /= 7;
  }
  return a;
}

static double during(double a) {
  a *= 3;
  {
#pragma STDC FENV_ACCESS ON
    a /= 7;
  }
  return a;
}

int main(void) {
  fenv_t saved;
  fegetenv(&saved);
  int result = before(1) > 0;
  ON;
  result += during(1) > 0;
  fesetenv(&saved);
  return result;
}
