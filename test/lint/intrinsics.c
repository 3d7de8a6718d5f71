// The control register is part of the environment.
// REQUIRES: x86-64
// RUN: %exits 1 fenv-outline --lint %s 2>&1 | FileCheck %s --implicit-check-not=warning:
#include <xmmintrin.h>

float upper(float a, float b) {
  // CHECK: :[[@LINE+3]]:10: warning: this division can run in a changed mode
  // CHECK: :[[@LINE+1]]:3: note: '_mm_setcsr' changes the mode
  _MM_SET_ROUNDING_MODE(_MM_ROUND_UP);
  return a / b;
}
