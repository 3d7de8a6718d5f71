/* What the generated programs share. It comes before any pragma. */
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#define STRICT _Pragma("STDC FENV_ACCESS ON")
#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

#define SHOW(x) show(__func__, __LINE__, #x, x)
#define FLAGS() printf("%s:%d: flags %#x\n", __func__, __LINE__, fetestexcept(FE_ALL_EXCEPT))

#define SQUARE(x) ((x) * (x))
#define BLEND(a, b, t) ((a) + ((b) - (a)) * (t))
#define HALF_BLEND(a, b) BLEND(a, b, 0.5f)
#define APPLY(a, operator, b) ((a) operator(b))
#define UPDATE(place, operator, x) do { place operator## = x; } while (0)
#define TO_INT(x) (isless(fabsl(x), 1000) ? (int)(x) : 7)

/* These name the locals of whichever function uses them. */
#define RATIO (p / q)
#define NUDGE(x) (p += (x) / 7)
#define LEAVE_IF(condition, restore) do { if (condition) { restore; goto done; } } while (0)

typedef struct {
  double real;
  float small[2];
  int whole : 12;
} Record;

static double global = 0.7;

/* Which operand's NaN comes out of an operation is up to the compiler, so all print alike. */
__attribute__((noinline)) static void show(const char *function, int line, const char *text,
                                           long double value) {
  printf("%s:%d: %s = %La\n", function, line, text, isnan(value) ? NAN : value);
}

__attribute__((noinline)) static double input(int index) {
  static const volatile double values[] = {
      1, 3, 0.1, -0.3, 7.25, -1e-3, 2.5, 12345.678, -9, 0.999, 1e9 + 0.1, 0.5, -2.75, 16777217,
      0.0, -0.0, 1e-310, 1e-40, 3e38, -1e308, INFINITY, NAN};
  return values[index % COUNT(values)];
}

static inline double quotient(double a, double b) { return a / b; }
static inline float product(float a, float b) { return a * b; }
static inline double gap(double a, double b) { return quotient(a, b) - a; }
static inline void accumulate(double *total, double x) { *total += x; }
