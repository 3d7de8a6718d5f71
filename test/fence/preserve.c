// A fence changes nothing else about its expression.
// RUN: %check %s -- -pedantic -Wshadow -Wconversion -Wcast-qual -Wundef -Wunused-macros
#include "test.h"
#pragma STDC FENV_ACCESS ON

static double total;
static double walk(int n) {
  if (n == 0)
    return 1;
  total += walk(n - 1);
  return n;
}

typedef struct {
  double x, y;
} Pair;
static const Pair *kept;
static double keep(const Pair *pair) { return (kept = pair)->x; }

static double literal_lives_on(double a) {
  double half = keep(&(Pair){a, 5}) / 2;
  return half + kept->y;
}
// TEXT: double half = FENV_FENCE_OPEN(

struct __attribute__((packed)) Packed {
  char tag;
  double value;
  unsigned bits : 3;
};
typedef double Lanes __attribute__((vector_size(16)));

static double has_no_address(struct Packed *p, int k) {
  register double held = 8;
  Lanes lanes = {1, 2};
  p[k++].value /= 4;
  lanes[k]++;
  held /= p->bits;
  return p->value + lanes[1] + held;
}

static double across_arms(double a) {
  return a / 4
#ifndef NO_BIAS
         + 1
#endif
         + a;
}
// TEXT: return FENV_FENCE_BEGIN

int main(void) {
  struct Packed packed = {0, 2, 4};
  walk(4);
  EXPECT(total == 7);
  EXPECT(literal_lives_on(3) == 6.5);
  EXPECT(has_no_address(&packed, 0) == 5.5);
  EXPECT(across_arms(4) == 6);
}
