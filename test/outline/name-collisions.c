// The program already uses the names that the rewrite would choose, some only after the host.
// RUN: %check %s
#include "test.h"

#define host_fenv_2 )
static int host_fenv_1 = 1;

static double host(double x) {
  FREED();
  double result = 2, out = 3, code = 4, exit = 5, ret = 6, value = 7, x_ptr = 8, fenv = 9,
         host_fenv_4 = 0;
  for (int status = 0; status < 3; status++) {
    {
#pragma STDC FENV_ACCESS ON
      x /= 3;
      result += x, out += x, code += x, exit += x, ret += x, value += x;
      x_ptr += fenv + host_fenv_4 + host_fenv_1;
      if (status == 0)
        continue;
      if (x < 0)
        return x;
      if (status == 1)
        goto done;
    }
  }
done:
  return result + out + code + exit + ret + value + x_ptr;
}

int host_fenv_3(void) {
  return 0;
}

int main(void) {
  printf("%a\n", host(opaque(1)) + host_fenv_3());
}
// OUT: 0x1.cd55555555554p+5
