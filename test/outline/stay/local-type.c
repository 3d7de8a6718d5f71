// The region needs a type that has no name, and that another file defines.
// SAYS: warning: {{.*}} give it a tag [local-type]
// RUN: %check --warns %s
#include "test.h"
#include "Inputs/presets.h"

static double amplify(double x) {
  __typeof__(presets[0]) preset = presets[0];
  {
#pragma STDC FENV_ACCESS ON
    x *= preset.gain;
  }
  return x * 1.5;
}

int main(void) {
  printf("%g\n", amplify(opaque(1)));
}
// OUT: 3
