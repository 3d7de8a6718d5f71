/* What generated programs share with driver.c. It is C89, and C++ too. */
#ifndef HARNESS_H
#define HARNESS_H

#include <fenv.h>

/* With this, libstdc++ leaves out <cmath>, which takes longer to parse than a whole program. */
#define _GLIBCXX_INCLUDE_NEXT_C_HEADERS
#include <math.h>
#undef _GLIBCXX_INCLUDE_NEXT_C_HEADERS

#ifdef __cplusplus
extern "C" {
#endif

/* The arguments of one call. Each value comes in each type, so that no caller has to round it. */
struct input {
  float floats[2];
  double doubles[2];
  long double longs[2];
  int n, mode;
  int out, a, b; /* Where a loop's arrays start in the ones below. */
};

enum trait {
  STRICT_THROUGHOUT = 1, /* Is called in every mode, and the flags that it leaves count. */
  USES_ARRAYS = 2,
  MAY_OVERLAP = 4,
  WITHIN_N = 8 /* Uses no element after the first n, so an array may end at an unmapped page. */
};

struct test {
  const char *name;
  void (*call)(const struct input *);
  int traits;
};

extern const struct test tests[]; /* Ends with a null name. */

/* Each start has 64 elements before it and 192 after it. Tame values are between 0 and 100. */
enum { ELEMENTS = 832 };
extern float *floats, tame_floats[ELEMENTS];
extern double *doubles, tame_doubles[ELEMENTS];
extern int ints[ELEMENTS];
extern short shorts[ELEMENTS];
extern unsigned char bytes[ELEMENTS];

/* These add to the trace, under a tag that can be looked up in the program. None raises a flag. */
void show(int tag, long double value);
void show_int(int tag, long value);
void show_mode(int tag); /* The direction in which the processor rounds. */
void show_quiet(int tag, double nan);

/* Returns its value. The trace shows each call and its value, but not their order. */
double counted(int tag, double value);

double signalling_nan(void);

#ifdef __cplusplus
}
#endif
#endif
