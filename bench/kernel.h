/* What a kernel gets and what it defines. */
#ifndef KERNEL_H
#define KERNEL_H

#include <fenv.h>
#include <math.h>

/* Everything fits in the first-level cache. The spare elements stagger the arrays across its sets.
 */
enum { LENGTH = 512, CAPACITY = LENGTH + 48 };

/* The inputs lie between 0.5 and 1.5, and the pixels cover their whole range. */
typedef struct {
  double a[CAPACITY], b[CAPACITY], low[CAPACITY], high[CAPACITY];
  float u[CAPACITY], v[CAPACITY], w[CAPACITY];
  unsigned char pixels[3 * CAPACITY];
} Arrays;

#ifdef __cplusplus
extern "C" {
#endif

/* Reads n elements of a, b, u, v and pixels, and may write low, high and w. */
double kernel(Arrays *arrays, int n);

#ifdef __cplusplus
}
#endif

#endif
