// A switch in an expression ends no object's life, and takes no address.
// RUN: %check %s -- -pedantic -Wshadow -Wcast-qual
#include "round.h"

typedef double Pair __attribute__((vector_size(16)));
struct __attribute__((packed)) record {
  char tag;
  double packed;
  unsigned bits : 4;
};
struct narrow {
  float value;
};

static const double *remembered;
static double remember(const double *p) { return IS_NEAREST(), *(remembered = p); }
static const double *same(const double *p) { return IS_NEAREST(), p; }
static struct record *find(struct record *r) { return IS_NEAREST(), r; }
static Pair *lanes(Pair *p) { return IS_NEAREST(), p; }
static void overwrite(void) { EXPECT(*same((double[]){opaque(5), 5}) == 5); }
// Not the library's, whatever its name.
double fdiv(double a, double b) { return a / b; }

int main(void) {
  struct record r = {0, opaque(1), 3};
  Pair pair = {opaque(1), 0};
  double one = opaque(1), seven = opaque(0.7);
  {
#pragma STDC FENV_ROUND FE_UPWARD
    double third = remember((double[]){one, 0}) / 3;
    const double *kept = remembered;
    struct narrow listed = {.value = seven};
    static const struct narrow constant = {.value = 0.7};
    overwrite();
    EXPECT(third == UP && *kept == 1 && *same(&(double){one}) / 3 == UP);
    EXPECT(listed.value == 0x1.666668p-1f && constant.value == 0x1.666668p-1f);
    find(&r)->packed /= 3;
    find(&r)->bits *= 1.5;
    (*lanes(&pair))[0] /= 3;
    EXPECT(r.packed == UP && r.bits == 4 && pair[0] == UP && fdiv(one, 3) == NEAR);
  }
}
