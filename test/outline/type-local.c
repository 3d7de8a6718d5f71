// The region uses the host's types and constants, which build on each other and hide others.
// RUN: %check %s
#include "test.h"

typedef int Real;
struct Point {
  char unused;
};
enum { COUNT = 100 };

static void local(double x) {
  FREED();
  typedef double Real;
  enum Axis { X, Y, COUNT };
  struct Node;
  struct Point {
    Real at[COUNT];
    struct Node *owner;
  };
  struct Node {
    struct Point point;
    enum Axis axis;
  } node = {{{x, 2}, NULL}, X};
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    struct Point copy = node.point;
    Real third = copy.at[node.axis] / 3;
    fesetround(FE_TONEAREST);
    switch (node.axis) {
    case X:
      node.point.at[Y] = third;
      break;
    default:
      break;
    }
    node.point.owner = &node;
    node.axis = Y;
  }
  printf("%a %d\n", node.point.owner->point.at[node.axis], COUNT);
}

int main(void) {
  local(opaque(1));
  printf("%zu %zu %d\n", sizeof(Real), sizeof(struct Point), COUNT);
}
// OUT: 0x1.5555555555556p-2 2
// OUT-NEXT: 4 1 100
