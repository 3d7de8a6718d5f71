// A function that leaves the mode changed for other files makes all of its own file strict.
// RUN: fenv-outline --strict=used --launch %clang -O2 -c %s -o %t.o && %clang -DMAIN %s %t.o -lm -o %t && %t
// RUN: fenv-outline --strict=used --launch %gcc -O2 -c %s -o %t.o && %gcc -DMAIN %s %t.o -lm -o %t && %t
// RUN: cp %s %t.c && fenv-outline --strict=used -i %t.c && fenv-outline --strict=used --check %t.c
#include <fenv.h>
void start(void);
double lower_tenth(void);

#ifdef MAIN
int main(void) {
  start();
  return lower_tenth() != 0x1.9999999999999p-4;
}
#else
void start(void) { fesetround(FE_UPWARD); }
static double tenth(double x) { return x / 10; }
double lower_tenth(void) { return -tenth(-1); }
#endif
