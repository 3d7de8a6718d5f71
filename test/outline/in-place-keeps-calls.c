// With -i no call of the user's macros is written out, so the source follows a later edit of one.
// RUN: cp %s %t.c && %fenv-outline --force -i %t.c 2>&1 | FileCheck %s
// RUN: sed -i 's/^#define LIMIT 1$/#define LIMIT 4/; s/return -1; }/return -2; }/' %t.c
// RUN: %clang -O2 %t.c -o %t -lm && %t | FileCheck %s --check-prefix=OUT
// RUN: %gcc -O2 %t.c -o %t -lm && %t | FileCheck %s --check-prefix=OUT
// CHECK-COUNT-2: would then no longer follow its macro{{.*}} [macro]
// OUT: -2 5 8
#include "test.h"

#define LIMIT 1
#define GIVE_UP_BELOW(x) if ((x) < LIMIT) { return -1; }
#define DEFINE(name) static double name(double a) { { _Pragma("STDC FENV_ACCESS ON") a *= LIMIT; } return a; }

static double checked(double a) {
  {
#pragma STDC FENV_ACCESS ON
    GIVE_UP_BELOW(a)
  }
  return a;
}

DEFINE(scaled)

int main(void) {
  printf("%g %g %g\n", checked(opaque(3)), checked(opaque(5)), scaled(opaque(2)));
}
