// The host pops a setting that was pushed before it, so the region's setting cannot be made again.
// RUN: %check --warns %s
// SAYS: directive.c:{{.*}} warning: {{.*}} [directive]
#include "test.h"

#pragma pack(push, 1)
static double unpack(double x) {
#pragma pack(pop)
  {
#pragma STDC FENV_ACCESS ON
    struct Loose {
      char c;
      double d;
    };
    x /= sizeof(struct Loose);
  }
  return x * 1.5;
}

int main(void) {
  EXPECT(unpack(opaque(sizeof(struct {
           char c;
           double d;
         }))) == 1.5);
}
