// Packing and warning settings made in the host hold in the region, and nowhere earlier.
// RUN: %check %s -- -Werror=float-equal
#include "test.h"

static void settings(double x) {
  FREED();
  struct Loose {
    char c;
    double d;
  };
#pragma pack(push, 1)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wfloat-equal"
  {
#pragma STDC FENV_ACCESS ON
    struct Tight {
      char c;
      double d;
    };
    printf("%zu %zu %d\n", sizeof(struct Tight), sizeof(struct Loose), x / 4 == 0.25);
  }
#pragma GCC diagnostic pop
#pragma pack(pop)
}

struct After {
  char c;
  double d;
};

int main(void) {
  settings(opaque(1));
  printf("%zu\n", sizeof(struct After));
}
// OUT: 9 16 1
// OUT-NEXT: 16
