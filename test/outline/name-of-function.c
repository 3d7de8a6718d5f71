// __func__ and its relatives name the host, and __func__ is one array for the whole function.
// RUN: %check %s
#include "test.h"

#define WHERE() puts(__func__)

static void named(double x) {
  FREED();
  const char *outside = __func__;
  {
#pragma STDC FENV_ACCESS ON
    static const char *const kept = __func__;
    WHERE();
    printf("%s %s %zu %g\n", __FUNCTION__, kept, sizeof __func__, x / 2);
    EXPECT(outside == __func__);
    puts(__builtin_FUNCTION());
  }
}

int main(void) {
  named(1);
}
// OUT: named
// OUT-NEXT: named named 6 0.5
// OUT-NEXT: named
