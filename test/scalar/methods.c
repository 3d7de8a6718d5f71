// Each method gives the bits, flags, errno and mode of the code as written, with fewer switches.
// DEFINE: %{link} = -O2 -ffp-contract=off -Wall -Wextra -Wno-comment -Werror -I%S/Inputs -Wl,--wrap=fesetround -lm
// DEFINE: %{compare} = compare() { "$@" %t.c %{link} -DFENV_FAST_PATHS=0 -o %t.slow && \
// DEFINE:   "$@" %t.c %{link} -o %t && $emulator %t.slow > %t.expected && $emulator %t > %t.got && \
// DEFINE:   diff %t.expected %t.got && $emulator %t count | FileCheck %s --check-prefixes=$prefixes; }
// RUN: %fenv-outline --explain %s -o %t.c -- -ffp-contract=off -I%S/Inputs 2>&1 \
// RUN:   | FileCheck %s --check-prefix=SAYS
// RUN: grep -v '^ *\(#line\|//\)' %t.c | FileCheck %s --check-prefix=TEXT
// RUN: %fenv-outline %t.c -- -ffp-contract=off -I%S/Inputs | diff %t.c -
// RUN: %{compare}; emulator= prefixes=ANY,CORRECTS
// RUN: compare %gcc && compare %clang
// RUN: %if avx2 %{ compare %gcc -march=x86-64-v3 && compare %clang -march=x86-64-v3 %}
// RUN: %if aarch64-cross %{ emulator=qemu-aarch64 && compare aarch64-linux-gnu-gcc -static %}
// RUN: %if aarch64-cross %{ compare %clang --target=aarch64-linux-gnu -static %}
// RUN: prefixes=ANY
// RUN: %if riscv64-cross %{ emulator=qemu-riscv64 && compare riscv64-linux-gnu-gcc -static %}
// RUN: %if arm-cross %{ emulator=qemu-arm && compare arm-linux-gnueabihf-gcc -static %}
// RUN: %if arm-cross %{ compare %clang --target=arm-linux-gnueabihf -static -w %}
#include "trial.h"
#pragma STDC FENV_ACCESS ON

// SAYS: [[@LINE+2]]:{{.*}} 3 changes of mode removed: results are corrected by their errors
static void bounds(double *out, const double *in, int n) {
  int saved = fegetround();
  fesetround(FE_DOWNWARD);
  out[0] = in[0] * in[1];
  fesetround(FE_UPWARD);
  out[1] = sqrt(in[0]) / in[1] - in[2];
  fesetround(saved);
  (void)n;
}
// TEXT:      if (FENV_DISJOINT(out[0], in[0]) &&
// TEXT:        if (!FENV_MUL(product_down, in[0], in[1], FE_DOWNWARD)) goto slow_path;
// TEXT-NEXT:   if (!FENV_SQRT(root_up, in[0], FE_UPWARD)) goto slow_path;
// TEXT:        out[0] = product_down;

// SAYS: results are corrected by their errors
static void side_by_side(double *out, const double *in, int n) {
  const double x = in[0], y = in[1];
  (void)n;
  {
#pragma STDC FENV_ROUND FE_DOWNWARD
    out[0] = x - y;
  }
  {
#pragma STDC FENV_ROUND FE_TOWARDZERO
    out[1] = x / y;
  }
}

// SAYS: [[@LINE+2]]:{{.*}} 3 changes of mode removed
static void by_sign(double *out, const double *in, int n) {
  const int saved = fegetround();
  const double x = in[0], y = in[1];
  if (x >= n) {
    fesetround(FE_DOWNWARD);
    out[0] = x * y;
    fesetround(FE_UPWARD);
    out[1] = x * x;
  } else {
    if (fesetround(FE_UPWARD) != 0)
      return;
    out[1] = fmax(x * y, y / x);
    fesetround(FE_DOWNWARD);
    out[0] = y * y;
  }
  fesetround(saved);
}

// A conversion has no correction.
// SAYS: [[@LINE+2]]:{{.*}} 3 changes of mode merged into 2
static void narrowed(double *out, const double *in, int n) {
  int saved = fegetround();
  fesetround(FE_DOWNWARD);
  out[0] = (float)in[0];
  fesetround(FE_UPWARD);
  out[1] = (float)in[0];
  fesetround(saved);
  (void)n;
}

// SAYS: [[@LINE+2]]:{{.*}} 3 changes of mode in each iteration moved out of the loop
static void recurrence(double *out, const double *in, int n) {
  for (int i = 0; i < n; i++) {
    fesetround(FE_DOWNWARD);
    out[0] = out[0] * in[i] + 1;
    fesetround(FE_UPWARD);
    out[1] = out[1] * in[i] + 1;
    fesetround(FE_TOWARDZERO);
    if (out[0] > 1e9)
      break;
  }
}

// FENV_ROUND sets the first direction before the loop, and again at the end of each iteration.
// SAYS: 2 changes of mode in each iteration moved out of the loop
static void directions(double *out, const double *in, int n) {
  for (int i = 0; i < n; i++) {
    {
#pragma STDC FENV_ROUND FE_DOWNWARD
      out[0] /= in[i];
    }
    {
#pragma STDC FENV_ROUND FE_UPWARD
      out[1] /= in[i];
    }
  }
}

// SAYS: [[@LINE+2]]:{{.*}} 2 changes of mode in each iteration moved out of the loop
static void library(double *out, const double *in, int n) {
  for (int i = 0; i < n; i++) {
    const int saved = fegetround();
    fesetround(FE_UPWARD);
    out[0] = (double)(log(in[i]) * 0.1L + exp(out[0]));
    fesetround(saved);
  }
}

// SAYS: [[@LINE+2]]:{{.*}} a change of mode dropped: the next follows at once
static void needless(double *out, const double *in, int n) {
  fesetround(FE_DOWNWARD);
  fesetround(FE_UPWARD);
  out[0] = opaque(in[0] / n);
}

int main(int argc, char **argv) {
  (void)argv;
  TRY(bounds, 1);       // CORRECTS: bounds 0
  TRY(side_by_side, 1); // CORRECTS: side_by_side 0
  TRY(by_sign, 0);      // CORRECTS: by_sign 0
  TRY(by_sign, 9);      // CORRECTS: by_sign 0
  TRY(narrowed, 1);     // ANY: narrowed 2
  TRY(recurrence, 4);   // ANY: recurrence 2
  TRY(recurrence, 0);   // ANY: recurrence 0
  TRY(directions, 4);   // ANY: directions 4
  TRY(library, 4);      // ANY: library 2
  TRY(needless, 1);     // ANY: needless 1
}
