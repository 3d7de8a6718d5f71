// Strict code reaches helpers through structures of pointers, and through aliases.
// RUN: %check %s
#include "test.h"

#define HELPER(name) static double name(double a) { return -(-a * a); }
HELPER(in_structure) HELPER(in_row) HELPER(behind_pointer) HELPER(in_local) HELPER(aliased)

struct Operations {
  const char *name;
  double (*square)(double);
};
static const struct Operations table = {"table", in_structure};
static const struct Operations rows[] = {{"row", in_row}};
static const struct Operations *const chosen = &(const struct Operations){"", behind_pointer};
static double other_name(double) __attribute__((alias("aliased")));

int main(void) {
#pragma STDC FENV_ACCESS ON
  static const struct Operations local = {"local", in_local};
  const double tenth = opaque(0.1), below = 0x1.47ae147ae147bp-7;
  fesetround(FE_UPWARD);
  EXPECT(table.square(tenth) == below);
  EXPECT(rows[0].square(tenth) == below);
  EXPECT(chosen->square(tenth) == below);
  EXPECT(local.square(tenth) == below);
  EXPECT(other_name(tenth) == below);
}
