// A returned value is converted under the pragma, in the mode that is then in force.
// RUN: %check %s -- -Werror=return-type
#include "test.h"
#include <math.h>

static float narrow(double x) {
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    feclearexcept(FE_ALL_EXCEPT);
    if (x > 0)
      return x;
    else
      return -x;
  }
}

static unsigned char wrap(double x) {
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    return (int)(x / 3);
  }
}

int main(void) {
#pragma STDC FENV_ACCESS ON
  float huge = narrow(opaque(1e300));
  EXPECT(fetestexcept(FE_OVERFLOW) && isinf(huge));
  printf("%a %d\n", narrow(opaque(-0.1)), wrap(opaque(900)));
}
// OUT: 0x1.99999ap-4 44
