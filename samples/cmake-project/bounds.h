#ifndef BOUNDS_H
#define BOUNDS_H

#include <stddef.h>

typedef struct {
  double low, high;
} Bounds;

/* Scales the samples by `gain`, and returns bounds on the exact ratio of the first to the last. */
Bounds scale_and_compare(double *samples, size_t count, double gain);

#endif
