// --strict=used sees a change of the mode through a virtual call or a lambda's pointer, and follows
// the mode into callbacks that another file keeps.
// RUN: %gxx -DLIBRARY -c %s -o %t.o
// RUN: for case in 1 2 3 4; do for cxx in %clangxx %gxx; do \
// RUN:   fenv-outline --strict=used --launch $cxx -O2 -DCASE=$case %s %t.o -o %t && %t || exit; done; done
#include "test.h"

void keep(double (*callback)());
double run_kept();

#ifdef LIBRARY
static double (*kept)();
void keep(double (*callback)()) { kept = callback; }
double run_kept() { return kept(); }
#else
static double third() {
  double one = 1;
  return one / 3;
}

#if CASE == 1
struct Policy {
  virtual void enter() = 0;
};
struct Upward : Policy {
  void enter() override { fesetround(FE_UPWARD); }
};
static double upper() {
  Upward upward;
  Policy &policy = upward;
  policy.enter();
  return third();
}
#elif CASE == 2
static double upper() {
  void (*enter)() = [] { fesetround(FE_UPWARD); };
  enter();
  return third();
}
#elif CASE == 3
static double upper() {
  fesetround(FE_UPWARD);
  return run_kept();
}
#else
static void enter() { fesetround(FE_UPWARD); }
void (*hook)() = enter;
static double upper() {
  hook();
  return third();
}
#endif

int main() {
  if (CASE == 3)
    keep(third);
  EXPECT(upper() == 0x1.5555555555556p-2);
}
#endif
