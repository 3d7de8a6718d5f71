// Every way out of a block restores the mode, and every way in sets it.
// RUN: %check %s
#include "round.h"
#include <setjmp.h>

static double leave(double one, int how) {
  double r = 0;
  FREED();
  for (int i = 0; i < 2; i++) {
    r = r * 1;
    {
#pragma STDC FENV_ROUND FE_UPWARD
      r = one / 3;
      if (how == 0)
        break;
      if (how == 1)
        continue;
      if (how == 2) {
        goto out;
      }
      if (how == 3)
        return r;
      if (how == 4)
        return one / 3;
      r = ({
        if (how == 5)
          return r;
        one;
      }) / 3;
    }
    IS_NEAREST();
  }
out:
  return r;
}

static double enter(double one, int how) {
#pragma STDC FENV_ACCESS ON
  double r = 0;
  if (how == 0)
    goto inside;
  switch (how) {
  case 1: {
#pragma STDC FENV_ROUND FE_UPWARD
    r = one / 7;
  inside:
    r = one / 9;
    __attribute__((fallthrough));
  case 2:
    r = one / 3;
    // Falls through.
  case 3:
    IS_NEAREST();
  }
  }
  return r;
}

static double computed(double one) {
#pragma STDC FENV_ROUND FE_UPWARD
  void *volatile target = &&there;
  double r = one / 7;
  goto *target;
there:
  r = one / 3;
  return r;
}

static jmp_buf back;
static volatile double kept;
static void far(double one) {
#pragma STDC FENV_ROUND FE_UPWARD
  kept = one / 3;
  longjmp(back, 1);
}

static void check_mode(int *unused) { (void)unused, IS_NEAREST(); }
static double cleaned(double one) {
#pragma STDC FENV_ROUND FE_UPWARD
  double r = one / 7;
  for (int i = 0; i < 2; i++) {
    __attribute__((cleanup(check_mode))) int guard = 0;
    r = one / 3;
    if (i)
      break;
  }
  return r;
}

int main(void) {
  for (int how = 0; how < 7; how++) {
    EXPECT(leave(opaque(1), how) == UP);
    IS_NEAREST();
    EXPECT(enter(opaque(1), how % 3) == UP);
    IS_NEAREST();
  }
  EXPECT(computed(opaque(1)) == UP && cleaned(opaque(1)) == UP);
  if (!setjmp(back))
    far(opaque(1));
  EXPECT(kept == UP);
  IS_NEAREST();
}
