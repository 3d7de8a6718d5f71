// Constants are rounded to the target's formats during translation.
// RUN: %check %s
#include "round.h"
#include <float.h>
#include <math.h>

#define PASTE(x) x##f
#define NEGATIVE (-0.1)

#pragma STDC FENV_ROUND FE_DOWNWARD
static const double limits[] = {DBL_MAX, DBL_EPSILON, DBL_MIN, DBL_MAX * 2, 1e999, 3e-324};
static const double tenth = 0.1, zero = 1.0 - 1.0, minus = NEGATIVE, chosen = 1 < 2.5 ? 0.1 : 2;
static const float narrowed = 0x1.ffffffffp0, whole = 16777219, pasted = PASTE(0.1);
static const long double low = 0.1L, low_third = 1.0L / 3;
static const int truncated = (int)(1.0 / 3 * 3);
#pragma STDC FENV_ROUND FE_UPWARD
static const long double high = 0.1L, high_third = 1.0L / 3;
static const double tiny = 1e-400, huge = DBL_MAX + 1, endless = INFINITY + 1.0;
static float barely(void) { return 0.500000000000000000001; }
#pragma STDC FENV_ROUND FE_DYNAMIC

int main(void) {
  EXPECT(limits[0] == DBL_MAX && limits[1] == DBL_EPSILON && limits[2] == DBL_MIN);
  EXPECT(limits[3] == DBL_MAX && limits[4] == DBL_MAX && limits[5] == 0);
  EXPECT(tenth == 0x1.9999999999999p-4 && minus == -tenth && chosen == tenth && signbit(zero));
  EXPECT(narrowed == 0x1.fffffep0f && whole == 16777218 && pasted == 0x1.999998p-4f);
  EXPECT(nextafterl(low, 1) == high && nextafterl(low_third, 1) == high_third);
  EXPECT(truncated == 0 && tiny == 0x1p-1074 && isinf(huge) && isinf(endless));
  EXPECT(barely() == 0x1.000002p-1f);
}
// TEXT: tenth = 0x1.9999999999999p-4 /* 0.1 */
