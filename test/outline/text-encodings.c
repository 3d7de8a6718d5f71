// Line ends, a byte order mark, Latin-1, tabs and a missing last newline all survive.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %fenv-outline --force - < %s > plain.c

// RUN: sed 's/$/\r/' %s > crlf.c && %check crlf.c
// RUN: %fenv-outline --force - < crlf.c > out.c
// RUN: not grep -v $'\r$' out.c
// RUN: tr -d '\r' < out.c | diff - plain.c

// RUN: { printf '\xef\xbb\xbf'; cat %s; } > bom.c && %check bom.c
// RUN: head -c 3 %t.d/bom.c | cmp - <(printf '\xef\xbb\xbf')

// RUN: sed 's/÷/\xf7/; s/δ/d/g; s/  /\t/g' %s | head -c -1 > latin1.c && %check latin1.c
// RUN: env LC_ALL=C grep -a $'^\t*/\* a \xf7 b \*/' %t.d/latin1.c
#include "test.h"

static double upper(double a, double δ) {
  FREED();
  double *alias = &δ, long_name = 3;
  <%
%:pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    /* a ÷ b */ δ = a / δ + long_\
name * 0;
    fesetround(FE_TONEAREST);
  %>
  return *alias;
}

int main(void) {
  EXPECT(upper(opaque(1), 3) == 0x1.5555555555556p-2);
}
