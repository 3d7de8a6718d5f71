// Writing a member changes the whole variable, and a const member forbids assigning it back.
// RUN: %check %s
#include "test.h"

typedef struct {
  const int id;
  double value, history[2];
} Cell;
union Bits {
  double real;
  unsigned long long whole;
};

static void members(Cell given) {
  FREED();
  Cell local = {2, 1, {0}}, decayed = {3, 0, {0}};
  union Bits bits = {0};
  struct Large {
    double values[4096];
  };
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    given.value /= 3;
    local.history[1] = local.value / local.id / 3;
    double *slot = decayed.history;
    *slot = given.value;
    bits.real = given.value;
    fesetround(FE_TONEAREST);
  }
  printf("%a %a %a %llx\n", given.value, local.history[1], decayed.history[0], bits.whole);
}

int main(void) {
  members((Cell){1, opaque(1), {0}});
}
// OUT: 0x1.5555555555556p-2 0x1.5555555555556p-3 0x1.5555555555556p-2 3fd5555555555556
