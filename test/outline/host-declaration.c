// New code fits around a host that defines its return type, starts with a macro or shares a line.
// RUN: %check %s
#include "test.h"

#define PRIVATE static __attribute__((noinline))
#define STRICT _Pragma("STDC FENV_ACCESS ON")

static struct Pair { double a, b; } split(double x) {
  FREED();
  { STRICT struct Pair pair = {x / 3, x / 7}; return pair; }
}

int before = 3; PRIVATE double shared(double x) { FREED(); { STRICT x /= before; } return x; } int z;

/** This comment belongs to the host. */
__attribute__((warn_unused_result))
static
double
(parenthesised)(double x) { FREED(); { STRICT x /= 3; } return x; }

int main(void) {
  printf("%a %a %a\n", split(1).b, shared(1), parenthesised(2));
}
// OUT: 0x1.2492492492492p-3 0x1.5555555555555p-2 0x1.5555555555555p-1
