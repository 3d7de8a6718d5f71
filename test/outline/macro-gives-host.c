// One macro call defines several hosts, whose captures differ in type.
// RUN: %check %s
#include "test.h"

#define DEFINE_UPPER(type)                                  \
  static type upper_##type(type a, type b) {                \
    FREED();                                                \
    {                                                       \
      _Pragma("STDC FENV_ACCESS ON") fesetround(FE_UPWARD); \
      a /= b;                                               \
      fesetround(FE_TONEAREST);                             \
    }                                                       \
    return a;                                               \
  }
#define FOR_EACH_TYPE(define) define(float) define(double)

FOR_EACH_TYPE(DEFINE_UPPER)

int main(void) {
  printf("%a %a\n", upper_float(1, 25), upper_double(1, 3));
}
// OUT: 0x1.47ae16p-5 0x1.5555555555556p-2
