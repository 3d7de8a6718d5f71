// Captures have types with no name, from file scope and from the host.
// RUN: %check %s
#include "test.h"

static struct {
  double gain;
} presets[] = {{1}, {2}};

static void unnamed(void) {
  FREED();
  struct {
    double value;
    union {
      int whole;
      float part;
    };
  } a = {opaque(1), {0}}, b = {0, {0}}, *pointer = &b;
  enum { LOW, HIGH } level = LOW;
  __typeof__(presets[0]) *preset = presets;
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    a.value /= 3;
    b = a;
    pointer->part = ++preset->gain / 3;
    preset++;
    level = HIGH;
    fesetround(FE_TONEAREST);
  }
  printf("%a %a %d %g\n", b.value, b.part, level, preset->gain);
}

int main(void) {
  unnamed();
}
// OUT: 0x1.5555555555556p-2 0x1.555556p-1 1 2
