// Calls and operations that share an expression each get their own mode, in macros too.
// RUN: %check %s
#include "round.h"
#include <assert.h>
#include <string.h>
#include <tgmath.h>

static double same(double x) { return IS_NEAREST(), x; }
static float narrow(float x) { return IS_NEAREST(), x; }
static double *place(double *p) { return IS_NEAREST(), p; }
static const char *text(void) { return IS_NEAREST(), "0.3"; }
struct pair {
  double low, high;
};

#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define THIRD_OF(f, x) f(x) / 3
#define ROUNDED_UP(statement) do { _Pragma("STDC FENV_ROUND FE_UPWARD") statement; } while (0)
#define STORE(to, x) do { to = x / 3; same(x); } while (0)

static struct pair both(double one) {
#pragma STDC FENV_ROUND FE_UPWARD
  return (struct pair){one / 3, one / 3};
}

static void mixed(double one, double *r) {
  FREED();
  {
#pragma STDC FENV_ROUND FE_UPWARD
    r[0] = same(one / 3);
    r[1] = same(one) / same(3);
    r[2] = one;
    *place(r + 2) /= 3;
    r[3] = LARGER(same(one / 3), 0);
    r[4] = THIRD_OF(same, one);
    r[5] = one > 0 ? same(same(one) / 3) : same(one);
    struct pair p = {one / 3, same(one)};
    r[6] = p.low;
    STORE(r[7], one);
    for (r[8] = 0; same(r[8]) == 0; r[8] = one / 3)
      ;
    assert(one / 3 == UP);
    r[10] = strtod(text(), NULL);
    r[11] = sqrt(3 * one);
    r[12] = __LINE__;
    r[13] = narrow(same(one) * 0.7);
  }
  ROUNDED_UP(r[9] = one / 3);
}

int main(void) {
  double r[14];
  mixed(opaque(1), r);
  for (int i = 0; i < 10; i++)
    EXPECT(r[i] == UP);
  EXPECT(r[10] == 0x1.3333333333334p-2 && r[11] == 0x1.bb67ae8584cabp+0 && r[12] == 45);
  EXPECT(r[13] == 0x1.666668p-1f);
  EXPECT(both(opaque(1)).high == UP);
  IS_NEAREST();
}
