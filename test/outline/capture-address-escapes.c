// An address that the region takes is the host's variable's, and is good after the region.
// RUN: %check %s
#include "test.h"

static void escape(double a) {
  FREED();
  const double fixed = a;
  double later = 0, *alias = NULL;
  const double *seen;
  for (int i = 0; i < 2; i++) {
    {
#pragma STDC FENV_ACCESS ON
      seen = &fixed;
      if (alias)
        *alias = a / 3;
      a += later;
    }
    alias = &later;
  }
  EXPECT(seen == &fixed);
  printf("%a %a\n", a, later);
}

int main(void) {
  escape(opaque(1));
}
// OUT: 0x1.5555555555555p+0 0x1.5555555555555p-2
