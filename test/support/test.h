/* What the test programs share. It is valid in every dialect of C and C++. */
#ifndef TEST_H
#define TEST_H

#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>

static volatile double test_probe __attribute__((unused));

/* Marks a function that the rewrite must free. This exact product raises no flag, and check.py
 * finds it in the IR by its constant: it is constrained for as long as the function is strict. */
#define FREED() ((void)(test_probe = test_probe * 4096.25))

/* Like assert, but evaluated whatever NDEBUG says. */
#define EXPECT(condition)                                                                          \
  ((condition)                                                                                     \
       ? (void)0                                                                                   \
       : (fprintf(stderr, "%s:%d: not true: %s\n", __FILE__, __LINE__, #condition), exit(1)))

/* Returns its argument, which the compiler then knows nothing about. */
__attribute__((noinline, unused)) static double opaque(double value) {
  volatile double stored = value;
  return stored;
}

#endif
