#include "project.h"
#include "shared.h"

double second(double *x, int n) {
  return inline_width(x, n);
}
