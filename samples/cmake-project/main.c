#include "bounds.h"

#include <stdio.h>

int main(void) {
  double samples[] = {1, 2, 3};
  Bounds ratio = scale_and_compare(samples, 3, 2);
  printf("%.17g < 1/3 < %.17g\n", ratio.low, ratio.high);
  return ratio.low < ratio.high ? 0 : 1;
}
