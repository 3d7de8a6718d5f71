/* Runs a function from each environment, on awkward numbers and with its arrays overlapping, and
 * prints a digest of all that it did. With an argument, it prints the count of switches instead. */
#include "test.h"
#include <errno.h>
#include <float.h>
#include <math.h>
#include <string.h>

typedef void Work(double *out, const double *in, int n);

static volatile int switches;
int __real_fesetround(int mode);
int __wrap_fesetround(int mode) {
  switches++;
  return __real_fesetround(mode);
}

/* Flush-to-zero, subnormal operands as zero, both, and the two units in different modes. */
#ifdef __x86_64__
static const unsigned CONTROLS[] = {0, 0x8000, 0x40, 0x8040, 0x2000};
#define FLIP_CONTROL(bits) __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() ^ (bits))
#define CONTROL() (__builtin_ia32_stmxcsr() & ~2U)
#else
static const unsigned CONTROLS[] = {0};
#define FLIP_CONTROL(bits) (void)(bits)
#define CONTROL() 0
#endif

static const double NUMBERS[] = {0, -0.0, 1, -1, 3, 0.1, -7e-3, 1e300, DBL_MAX, DBL_MIN, -4e-320,
                                 3e-160, INFINITY, NAN};
enum { COUNT = sizeof NUMBERS / sizeof *NUMBERS };

static unsigned long long mix(unsigned long long digest, unsigned long long word) {
  return (digest ^ word ^ digest >> 29) * 0x100000001b3;
}

static unsigned long long run(Work *volatile work, int n, int pair, int mode, unsigned control) {
  double data[8] = {NUMBERS[pair % COUNT], NUMBERS[pair / COUNT], 0.3, -5, 0.7, 1.1};
  __real_fesetround(mode);
  FLIP_CONTROL(control);
  errno = 0;
  work(data + pair % 5, data, n);
  unsigned long long digest = mix(mix(fetestexcept(FE_ALL_EXCEPT), errno), fegetround());
  digest = mix(digest, CONTROL());
  fesetenv(FE_DFL_ENV);
  for (int i = 0; i < 8; i++) {
    unsigned long long bits = 1;
    if (!isnan(data[i]))
      memcpy(&bits, &data[i], sizeof bits);
    digest = mix(digest, bits);
  }
  fesetenv(FE_DFL_ENV);
  return digest;
}

static void try_all(const char *name, Work *work, int n, int counts) {
  static const int MODES[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  unsigned long long digest = 0;
  switches = 0;
  run(work, n, 4 + 5 * COUNT, FE_TONEAREST, 0);
  for (int pair = 0; pair < COUNT * COUNT && !counts; pair++)
    for (size_t i = 0; i < 4 * sizeof CONTROLS / sizeof *CONTROLS; i++)
      digest = mix(digest, run(work, n, pair, MODES[i % 4], CONTROLS[i / 4]));
  printf("%s %llx\n", name, counts ? (unsigned long long)switches : digest);
}

#define TRY(work, n) try_all(#work, work, n, argc > 1)
