// __LINE__ and __FILE__ keep their values everywhere, also after the user's own #line.
// RUN: %check %s
#include "test.h"
#include <string.h>

#define HERE() __LINE__

static void locate(double x) {
  FREED();
  int before = __LINE__;
  {
#pragma STDC FENV_ACCESS ON
    EXPECT(__LINE__ == before + 3);
    EXPECT(HERE() + x / 3 > before + 4);
    EXPECT(__builtin_LINE() == before + 5);
    EXPECT(!strstr(__FILE__, ".tmp"));
  }
  EXPECT(__LINE__ == before + 8);
#line 500 "grammar \"one\".y"
  {
#pragma STDC FENV_ACCESS ON
    printf("%s %d %g\n", __FILE__, __LINE__, x / 2);
  }
  printf("%s %d\n", __FILE__, __LINE__);
}

int main(void) {
  locate(opaque(1));
  printf("%d\n", __LINE__);
}
// OUT: grammar "one".y 502 0.5
// OUT-NEXT: grammar "one".y 504
// OUT-NEXT: 509
