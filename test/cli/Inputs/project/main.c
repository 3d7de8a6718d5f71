#include "project.h"

#include <stdio.h>

int main(void) {
  double x[] = {1, 2, 3};
  printf("%a %a %a\n", width(x, 3), first(x, 3), second(x, 3));
}
