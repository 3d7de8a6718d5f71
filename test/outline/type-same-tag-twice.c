// Two hosts, and two blocks of one host, each have their own struct of the same name.
// RUN: %check %s
#include "test.h"

static double first(double x) {
  FREED();
  {
    struct Box {
      float value;
    } box = {x};
    {
#pragma STDC FENV_ACCESS ON
      box.value /= 3;
    }
    x = box.value;
  }
  {
    struct Box {
      int pad;
      double value;
    } box = {0, x};
    {
#pragma STDC FENV_ACCESS ON
      box.value /= 3;
    }
    x = box.value;
  }
  return x;
}

static double second(double x) {
  FREED();
  struct Box {
    double value[2];
  } box = {{0, x}};
  {
#pragma STDC FENV_ACCESS ON
    box.value[0] = box.value[1] / 3;
  }
  return box.value[0];
}

struct Box {
  char unused;
};

int main(void) {
  printf("%a %a\n", first(opaque(1)), second(opaque(1)));
}
// OUT: 0x1.c71c72aaaaaabp-4 0x1.5555555555555p-2
