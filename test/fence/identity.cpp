// Strict code reaches the same functions, variables and objects as it did before.
// RUN: %check --no-force %s
#include "test.h"

struct Small {
  double room[2], *data = room;
  explicit Small(double x) { room[0] = x / 4; }
  double twice() const { return data == room ? data[0] * 2 : -1; }
};

static const void *newest;
struct Listed {
  double value;
  explicit Listed(double x) : value(x * 2) { newest = this; }
};

static void objects(double x) {
#pragma STDC FENV_ACCESS ON
  Small small = Small(x);
  EXPECT(small.twice() == 2 && Small(x).twice() == 2);
  Listed listed = Listed(x);
  EXPECT(newest == &listed);
}

int main() {
  EXPECT(Small(2).twice() == 1 && Listed(1).value == 2);
  objects(opaque(4.0));
}
