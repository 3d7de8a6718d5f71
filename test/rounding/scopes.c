// Directions nest, FE_DYNAMIC ends one, and one at file scope covers functions and initializers.
// RUN: %check %s
#include "round.h"

#pragma STDC FENV_ROUND FE_UPWARD
static const double table[] = {1.0 / 3, 0.3, -0.3};
static double third(double x) { return x / 3; }
static int twice(int n) { return 2 * n; }

static void nested(double one, double *r) {
  r[0] = one / 3;
  {
#pragma STDC FENV_ROUND FE_TOWARDZERO
    r[1] = one / 10;
    {
#pragma STDC FENV_ROUND FE_DYNAMIC
      r[2] = one / 10;
    }
  }
  {
#pragma STDC FENV_ACCESS OFF
    r[3] = one / 3;
  }
}
#pragma STDC FENV_ROUND FE_DYNAMIC

static float plain(double x) { return x; }

/* fesetround changes the dynamic mode, which the block does not use and does not undo. */
static void change(double one, double *r) {
#pragma STDC FENV_ACCESS ON
#pragma STDC FENV_ROUND FE_TONEAREST
  r[0] = one / 3;
  fesetround(FE_UPWARD);
  r[1] = one / 3;
}

int main(void) {
  double r[4];
  EXPECT(table[0] == UP && table[1] == 0x1.3333333333334p-2 && table[2] == -table[1]);
  EXPECT(third(opaque(1)) == UP && plain(opaque(0.7)) == 0.7f && twice(1) == 2);
  nested(opaque(1), r);
  EXPECT(r[0] == UP && r[1] == 0x1.9999999999999p-4 && r[2] == 0.1 && r[3] == UP);
  IS_NEAREST();
  change(opaque(1), r);
  EXPECT(r[0] == NEAR && r[1] == NEAR && fegetround() == FE_UPWARD);
}
// SAYS: scopes.c:6:32: remark: FENV_ROUND: 3 constants in 'table' rounded during translation
// SAYS: scopes.c:7:31: remark: FENV_ROUND became FENV_ACCESS code that sets the mode in 2 places
// TEXT: static int twice(int n) { return 2 * n; }
