/* What only the reference variant of a program uses: literals that no compiler can fold, and a model
   of FENV_ROUND (C23 7.6.2). The processor rounds in the direction of the innermost SCOPE, or in the
   dynamic mode if that has none. */
#include <errno.h>
#include <stdlib.h>

#ifndef __cplusplus /* C89 lacks these. */
float strtof(const char *, char **);
long double strtold(const char *, char **);
#endif

#define FE_DYNAMIC (-1)
static int direction = FE_DYNAMIC, dynamic_mode;
static volatile int zero;

static int get_dynamic_mode(void) { return direction == FE_DYNAMIC ? fegetround() : dynamic_mode; }

static int set_dynamic_mode(int mode) {
  dynamic_mode = mode;
  return direction == FE_DYNAMIC ? fesetround(mode) : 0;
}

static int enter_scope(int inner) {
  int outer = direction;
  dynamic_mode = get_dynamic_mode();
  direction = inner;
  fesetround(inner == FE_DYNAMIC ? dynamic_mode : inner);
  return outer;
}

static void leave_scope(int *outer) { enter_scope(*outer); }

/* A literal is rounded during translation, so it ignores the dynamic mode and raises nothing. */
static long double read_literal(const char *text, size_t size) {
  fenv_t before;
  volatile long double value;
  int error = errno;
  feholdexcept(&before);
  fesetround(direction == FE_DYNAMIC ? FE_TONEAREST : direction);
  if (size == sizeof(float))
    value = strtof(text, 0);
  else if (size == sizeof(double))
    value = strtod(text, 0);
  else
    value = strtold(text, 0);
  fesetenv(&before);
  errno = error;
  return value;
}

#define fegetround get_dynamic_mode
#define fesetround set_dynamic_mode
#define SCOPE(inner) int outer_scope __attribute__((cleanup(leave_scope))) = enter_scope(inner);
#define LITERAL(x) ((__typeof__(x))read_literal(#x, sizeof(x)))
#define INTEGER(x) ((x) + zero)
#define KEEP(x) ({ volatile long double kept = (x); })

/* A call that does not take the direction of its scope. */
#define DYNAMIC_CALL(f, ...) ({ double argument = (__VA_ARGS__); SCOPE(FE_DYNAMIC) f(argument); })

/* The initializer of a static variable, which is also computed during translation. */
#define TRANSLATED(type, x)                                                                        \
  ({                                                                                               \
    fenv_t before;                                                                                 \
    feholdexcept(&before);                                                                         \
    SCOPE(direction == FE_DYNAMIC ? FE_TONEAREST : direction)                                      \
    volatile type value = (x);                                                                     \
    fesetenv(&before);                                                                             \
    (type) value;                                                                                  \
  })

#define CURRENT_FLT_ROUNDS                                                                         \
  ((fegetround() == FE_TONEAREST) + 2 * (fegetround() == FE_UPWARD) +                              \
   3 * (fegetround() == FE_DOWNWARD))
