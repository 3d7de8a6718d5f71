// Each sequence that corrects by the error gives the bits and flags of a real change of mode, from
// each caller's mode, or does nothing at all. An argument gives another count of random pairs.
// REQUIRES: x86-64
// DEFINE: %{flags} = -O2 -Wall -Wextra -Wshadow -Werror -I%root/runtime %s -lm -o %t
// RUN: %gcc %{flags} && %t
// RUN: %clang %{flags} && %t
// RUN: %if avx2 %{ %gcc -mfma %{flags} && %t && %clang -mfma %{flags} && %t %}
// RUN: %if aarch64-cross %{ aarch64-linux-gnu-gcc -static %{flags} && qemu-aarch64 %t 2000 %}
#include "vector.h"
#include "scalar.h"
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ADD, SUB, MUL, DIV, SQRT, OPERATIONS, MAX_EDGES = 200 };
static const int MODES[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST};
static unsigned long tried, corrected;

// Calls of <fenv.h> would take most of the time. The flag for a subnormal operand counts too.
#ifdef __x86_64__
static void enter(int mode) {
  unsigned control = 0x1f80 | (unsigned)mode << 3;
  __asm__ volatile("ldmxcsr %0" : : "m"(control) : "memory");
}

static unsigned flags(void) {
  unsigned control;
  __asm__ volatile("stmxcsr %0" : "=m"(control) : : "memory");
  return control & 0x3f;
}
#else
static void enter(int mode) {
  feclearexcept(FE_ALL_EXCEPT);
  fesetround(mode);
}

static unsigned flags(void) {
  return (unsigned)fetestexcept(FE_ALL_EXCEPT);
}
#endif

static uint64_t random_bits(void) {
  static uint64_t state = 1;
  uint64_t bits = state += 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

// Short significands give exact results and ties, and long runs of ones give carries.
static uint64_t random_fraction(int digits) {
  uint64_t bits = random_bits() << random_bits() % (random_bits() % 2 ? (unsigned)digits : 1);
  bits = random_bits() % 4 ? bits : bits >> random_bits() % 64;
  return (random_bits() % 4 ? bits : ~bits) & ((UINT64_C(1) << digits) - 1);
}

// Most are near 1 or near the other operand's; the rest are anywhere.
static int random_exponent(int other, int bias, int digits) {
  int kind = (int)(random_bits() % 8);
  int near = (int)(random_bits() % (kind % 2 ? 5 : 2 * (unsigned)digits + 9));
  int exponent = (kind < 2 ? bias : other) + near - (kind % 2 ? 2 : digits + 4);
  return kind < 6 && exponent >= 0 && exponent <= 2 * bias
             ? exponent
             : (int)(random_bits() % (2 * (unsigned)bias + 2));
}

#define CHECKS(T, Bits, root, digits, bias, ...)                                                   \
  static __attribute__((noinline)) int correct_##T(int operation, T *out, T a, T b, int mode) {    \
    T r = 0;                                                                                       \
    int done = operation == ADD   ? FENV_ADD(r, a, b, mode)                                        \
               : operation == SUB ? FENV_SUB(r, a, b, mode)                                        \
               : operation == MUL ? FENV_MUL(r, a, b, mode)                                        \
               : operation == DIV ? FENV_DIV(r, a, b, mode)                                        \
                                  : FENV_SQRT(r, a, mode);                                         \
    *out = r;                                                                                      \
    return done;                                                                                   \
  }                                                                                                \
                                                                                                   \
  static void check_##T(int operation, T x, T y) {                                                 \
    volatile T a = x, b = y, real;                                                                 \
    for (int mode = 0; mode < 3; mode++) {                                                         \
      enter(MODES[mode]);                                                                          \
      real = operation == ADD   ? a + b                                                            \
             : operation == SUB ? a - b                                                            \
             : operation == MUL ? a * b                                                            \
             : operation == DIV ? a / b                                                            \
                                : root(a);                                                         \
      const unsigned raised = flags();                                                             \
      for (int caller = 0; caller < 4; caller++) {                                                 \
        T wanted = real, got;                                                                      \
        enter(MODES[caller]);                                                                      \
        int done = correct_##T(operation, &got, a, b, MODES[mode]);                                \
        if (done ? flags() != raised || memcmp(&got, &wanted, sizeof got) : flags() != 0) {        \
          printf("operation %d of %a and %a, mode %d from %d: %a, not %a\n", operation, (double)x, \
                 (double)y, mode, caller, (double)got, (double)wanted);                            \
          exit(1);                                                                                 \
        }                                                                                          \
        tried++;                                                                                   \
        corrected += done != 0;                                                                    \
      }                                                                                            \
    }                                                                                              \
  }                                                                                                \
                                                                                                   \
  static T make_##T(Bits sign, int exponent, uint64_t fraction) {                                  \
    Bits bits = (Bits)((sign << (8 * sizeof(T) - 1)) + ((Bits)exponent << digits) + fraction);     \
    T made;                                                                                        \
    memcpy(&made, &bits, sizeof made);                                                             \
    return made;                                                                                   \
  }                                                                                                \
                                                                                                   \
  static void check_all_##T(long pairs) {                                                          \
    static const int RANGES[] = {0, 1, digits, digits + 1, bias - 1, bias, __VA_ARGS__};           \
    T edges[MAX_EDGES] = {make_##T(0, 2 * bias + 1, 0), make_##T(1, 2 * bias + 1, 0), NAN,         \
                          make_##T(0, 2 * bias + 1, 1), make_##T(0, 2 * bias + 1, UINT64_MAX), 3}; \
    int count = 6;                                                                                 \
    for (size_t i = 0; i < sizeof RANGES / sizeof *RANGES; i++)                                    \
      for (int k = 0; k < 12; k++)                                                                 \
        edges[count++] = make_##T(k & 1, bias + (k & 2 ? RANGES[i] : -RANGES[i]), k / 4 - 1);      \
    for (int operation = 0; operation < OPERATIONS; operation++) {                                 \
      for (int i = 0; i < count; i++)                                                              \
        for (int k = 0; k < (operation == SQRT ? 1 : count); k++)                                  \
          check_##T(operation, edges[i], edges[k]);                                                \
      for (long i = 0; i < pairs; i++) {                                                           \
        int first = random_exponent((int)(random_bits() % (2 * bias)), bias, digits);              \
        T a = make_##T(operation != SQRT && random_bits() & 1, first, random_fraction(digits));    \
        check_##T(operation, a,                                                                    \
                  make_##T(random_bits() & 1, random_exponent(first, bias, digits),                \
                           random_fraction(digits)));                                              \
      }                                                                                            \
    }                                                                                              \
  }

CHECKS(double, uint64_t, sqrt, 52, 1023, 448, 900, 960)
CHECKS(float, uint32_t, sqrtf, 23, 127, 62, 100, 120)

int main(int argc, char **argv) {
  long pairs = argc > 1 ? atol(argv[1]) : 20000;
  check_all_double(pairs);
  check_all_float(pairs);
  printf("%lu of %lu were corrected\n", corrected, tried);
  return corrected < tried / 3;
}
