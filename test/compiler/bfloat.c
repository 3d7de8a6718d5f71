// libclang does not say what kind of type __bf16 is.
// REQUIRES: x86-64
// RUN: fenv-outline %s | FileCheck %s
#pragma STDC FENV_ACCESS ON
// CHECK: {{^}}__bf16 divide({{.*}} return FENV_FENCE(
__bf16 divide(__bf16 a, __bf16 b) { return a / b; }
