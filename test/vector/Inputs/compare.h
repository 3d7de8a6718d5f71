/* Compares a loop with a twin that cannot be vectorised, in every mode, on lengths around its limits and with
 * its arrays overlapping in several ways. */
#include "test.h"
#include <math.h>
#include <string.h>

enum { LONGEST = 77, ROW = 96, SIZE = 4 * ROW };

typedef struct {
  double d[SIZE];
  float f[SIZE];
  int whole[SIZE];
  short samples[SIZE];
  int n;
  double scale;
} Data;

typedef void Loop(Data *s, double *out, const double *a, int n);

/* Defines `name` from the statements, and its twin, whose counter is volatile. */
#define TWINS(name, Counter, ...)                                                                  \
  static void name(Data *s, double *out, const double *a, int n) {                                 \
    Counter i;                                                                                     \
    (void)s, (void)out, (void)a, (void)n;                                                          \
    __VA_ARGS__                                                                                    \
  }                                                                                                \
  static void name##_twin(Data *s, double *out, const double *a, int n) {                          \
    volatile Counter i;                                                                            \
    (void)s, (void)out, (void)a, (void)n;                                                          \
    __VA_ARGS__                                                                                    \
  }
#define AGREE(name) agree(name, name##_twin)

/* Exact data raises few flags, so that one from an idle lane would stand out. */
static void fill(Data *s, int n, int is_exact) {
  int i;
  memset(s, 0, sizeof *s);
  for (i = 0; i < SIZE; i++) {
    s->d[i] = is_exact ? 4 : (i * 37 % 101 + 1) / 7.0;
    s->f[i] = is_exact ? 4 : (float)(i * 53 % 103 + 1) / 3;
    s->whole[i] = is_exact ? 4 : (i - 20) * 1000003;
    s->samples[i] = (short)(is_exact ? 4 : i * 613 % 32749 - 16000);
  }
  s->d[ROW + n + 3] = 0;
  s->d[ROW + 9] *= is_exact ? 1 : 1e-310;
  s->n = n;
  s->scale = is_exact ? 2 : 0.1;
}

static int run(Loop *volatile loop, Data *s, int n, int mode, int shift) {
  static const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  int flags;
  fesetround(modes[mode]);
  feclearexcept(FE_ALL_EXCEPT);
  loop(s, s->d + ROW + shift, s->d + ROW, n);
  flags = fetestexcept(FE_ALL_EXCEPT);
  fesetround(FE_TONEAREST);
  return flags;
}

static int agree(Loop *loop, Loop *twin) {
  static const int shifts[] = {2 * ROW, 0, 1, -1, 3, 4, -5};
  static Data left, right;
  int n, k;
  for (n = 0; n <= LONGEST; n += n == 9 ? 22 : n == 41 ? 22 : 1)
    for (k = 0; k < 7 * 8; k++) {
      fill(&left, n, k & 4);
      memcpy(&right, &left, sizeof right);
      if (run(loop, &left, n, k & 3, shifts[k / 8]) != run(twin, &right, n, k & 3, shifts[k / 8]) ||
          memcmp(&left, &right, sizeof left) != 0)
        return 0;
    }
  return 1;
}
