#include "project.h"
#include "shared.h"

double first(double *x, int n) {
  return inline_width(x, n);
}
