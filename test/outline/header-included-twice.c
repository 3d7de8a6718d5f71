// A header with no guard gives two hosts, whose captures differ in type.
// RUN: %check %s
#include "test.h"

#define REAL float
#define NAME upper_float
#include "Inputs/generic.h"

#define REAL double
#define NAME upper_double
#include "Inputs/generic.h"

int main(void) {
  printf("%a %a\n", upper_float(1, 25), upper_double(1, 3));
}
// OUT: 0x1.47ae16p-5 0x1.5555555555556p-2
