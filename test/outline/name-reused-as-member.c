// A capture shares its name with a member, a designator, a tag and a label.
// RUN: %check %s
#include "test.h"
#include <stddef.h>

struct size {
  double other, size;
};
#define COPY(to, name) ((to).name = name)

static double measure(double size) {
  FREED();
  double *alias = &size;
  {
#pragma STDC FENV_ACCESS ON
    struct size box = {.size = size / 3}, *pointer = &box;
    size = pointer->size + offsetof(struct size, size);
    goto size;
  size:
    COPY(box, size);
    *alias += box.size;
  }
  return size;
}

int main(void) {
  printf("%a\n", measure(opaque(1)));
}
// OUT: 0x1.0aaaaaaaaaaabp+4
