// The host is in a guarded header, reached twice: through a `#pragma once` header, and directly.
// RUN: %check %s
#include "Inputs/outer.h"
#include "Inputs/upper.h"
#include "Inputs/outer.h"

int main(void) {
  FREED();
  printf("%a %s %d\n", upper_third(opaque(1)), upper_file(), __LINE__);
}
// IR: define internal {{.*}} @upper_fenv_1(
// OUT: 0x1.5555555555556p-2 {{.*}}Inputs/upper.h [[@LINE-3]]
