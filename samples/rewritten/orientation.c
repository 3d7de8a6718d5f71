#line 1 "orientation.c"
/* Tells on which side of a line each point lies, and says so only where rounding cannot have
 * changed the answer.
 *
 * Plain arithmetic settles nearly every point. The few that lie close to the line get a second
 * look with directed rounding, in a region that continues the loop around it. */
#include <fenv.h>
#include <math.h>
#include <stdio.h>

enum { POINTS = 2000, LINES = 50000 };

typedef struct {
  int above, below, undecided;
} Tally;

static double xs[POINTS], ys[POINTS], heights[POINTS];

/* Added by fenv-outline, to keep operations in order with the floating-point environment. */
#pragma GCC diagnostic push
#ifdef __cplusplus
#pragma GCC diagnostic ignored "-Weffc++"
#endif
#ifndef FENV_FENCE_ASM /* Fences a variable in the kind of register that it lives in. */
#if defined __SSE2_MATH__ && defined __AVX__ && !defined __is_identifier && __GNUC__ >= 9
#define FENV_FENCE_REGISTER(v) /* GCC's own copy would be a vmovsd, which takes a cycle. */ \
  __inline__(".ifnc %0,%1\n\t%vmovaps {%1,%0|%0,%1}\n\t.endif" : "=x"(v) : "x"(v))
#elif defined __SSE2_MATH__
#define FENV_FENCE_REGISTER(v) ("" : "+x"(v))
#elif defined __aarch64__ || (defined __ARM_FP && (__ARM_FP & 8))
#define FENV_FENCE_REGISTER(v) ("" : "+w"(v))
#elif defined __riscv_flen && __riscv_flen >= 64
#define FENV_FENCE_REGISTER(v) ("" : "+f"(v))
#else
#define FENV_FENCE_REGISTER(v) ("" : "+m"(v))
#endif
#if defined __SSE2_MATH__ && defined __AVX512F__
#define FENV_FENCE_WIDEST 64
#elif defined __SSE2_MATH__ && defined __AVX__
#define FENV_FENCE_WIDEST 32
#elif defined __SSE2_MATH__ || defined __ARM_NEON
#define FENV_FENCE_WIDEST 16
#else
#define FENV_FENCE_WIDEST 8
#endif
#ifdef __cplusplus /* Integers and pointers are up to 5, reals 8, and vectors 19 or more. */
#define FENV_FENCE_KIND(v) (__builtin_classify_type(v) & 63)
#else
#define FENV_FENCE_KIND(v) (__builtin_classify_type( \
  __builtin_choose_expr(__builtin_types_compatible_p(__typeof__(v), float), 0.0, v)) & 63)
#endif
#define FENV_FENCE_FITS(v) (FENV_FENCE_KIND(v) == 8 ? sizeof(v) == 4 || sizeof(v) == 8 : \
  FENV_FENCE_KIND(v) >= 19 && sizeof(v) >= 16 && sizeof(v) <= FENV_FENCE_WIDEST)
#define FENV_FENCE_ASM(v, fitting) \
  if (FENV_FENCE_FITS(v)) __asm__ __volatile__ FENV_FENCE_REGISTER(fitting); \
  else if (FENV_FENCE_KIND(v) <= 5 && sizeof(v) <= sizeof(long)) \
    __asm__ __volatile__("" : "+r"(v)); \
  else __asm__ __volatile__("" : "+m"(v))
#endif
#if !defined __cplusplus && !defined FENV_FENCE_ALWAYS /* Is x, computed here and then hidden. */
#ifdef __clang__
#define FENV_FENCE_LOCAL _Pragma("clang diagnostic push") \
  _Pragma("clang diagnostic ignored \"-Wshadow\"") __auto_type fenv_v = \
  _Pragma("clang diagnostic pop")
#else
#define FENV_FENCE_LOCAL __auto_type fenv_v =
#endif
#define FENV_FENCE_BEGIN __extension__({ FENV_FENCE_LOCAL (
#define FENV_FENCE_END ); FENV_FENCE_ASM(fenv_v, \
  __builtin_choose_expr(FENV_FENCE_FITS(fenv_v), fenv_v, *(double *)0)); fenv_v; })
#define FENV_FENCE_ALWAYS(x) FENV_FENCE_BEGIN x FENV_FENCE_END
#endif
#ifndef FENV_FENCE /* A fence only where the compiler ignores FENV_ACCESS. */
#if !(defined __clang__ && __clang_major__ >= ( \
    defined __x86_64__ ? 13 : defined __i386__ ? 13 : defined __aarch64__ ? 16 : \
    defined __riscv ? 17 : defined __powerpc__ && !defined __SPE__ ? 13 : defined __s390__ ? 13 : 9999))
#define FENV_FENCE FENV_FENCE_ALWAYS
#elif defined __cplusplus
#define FENV_FENCE(...) __extension__(__VA_ARGS__)
#else
#define FENV_FENCE(x) __extension__(x)
#endif
#endif
#ifndef FENV_FENCE_TEST /* Holds a comparison by the branch that it will mostly become anyway. */
#if defined __clang__ && __clang_major__ >= ( \
    defined __x86_64__ ? 13 : defined __i386__ ? 13 : defined __aarch64__ ? 16 : \
    defined __riscv ? 17 : defined __powerpc__ && !defined __SPE__ ? 13 : defined __s390__ ? 13 : 9999)
#define FENV_FENCE_TEST FENV_FENCE
#elif defined __cplusplus
extern "C++" {
namespace fenv_outline {
namespace fence {
struct test {};
constexpr test tested() noexcept {
  return test();
}
inline bool taken() noexcept {
  __asm__ __volatile__("");
  return true;
}
template <class> struct truth {};
template <> struct truth<bool> {
  typedef bool type;
};
template <class Ty> constexpr typename truth<Ty>::type operator,(test, Ty v) noexcept {
  return v && (__builtin_is_constant_evaluated() || fence::taken());
}
} // namespace fence
} // namespace fenv_outline
}
#define FENV_FENCE_TEST(...) (::fenv_outline::fence::tested(), (__VA_ARGS__))
#else
#define FENV_FENCE_TEST(x) ((x) && __extension__({ __asm__ __volatile__(""); 1; }))
#endif
#endif
#pragma GCC diagnostic pop
#if defined FENV_FENCE_REGISTER + defined FENV_FENCE_WIDEST + defined FENV_FENCE_KIND + \
    defined FENV_FENCE_FITS + defined FENV_FENCE_ASM + defined FENV_FENCE_LOCAL + \
    defined FENV_FENCE_BEGIN + defined FENV_FENCE_END + defined FENV_FENCE_ALWAYS + \
    defined FENV_FENCE + defined FENV_FENCE_TEST
#endif /* That counts as a use, for -Wunused-macros. */

struct classify_fenv_1_result {
  int fenv_exit;
  int above;
  int below;
};

#line 30
static __attribute__((noinline)) struct classify_fenv_1_result classify_fenv_1(Tally *tally,
    double slope, int above, int below, int i) {
#ifdef __clang__
#pragma STDC FENV_ACCESS ON
#endif
  struct classify_fenv_1_result fenv_result = {0};
#line 32
  int mode = fegetround();
  fesetround(FE_DOWNWARD);
  double lowest = FENV_FENCE(FENV_FENCE(slope) * FENV_FENCE(xs[i]));
  fesetround(FE_UPWARD);
  double highest = FENV_FENCE(FENV_FENCE(slope) * FENV_FENCE(xs[i]));
  fesetround(mode);
  if (FENV_FENCE(lowest) <= ys[i] && FENV_FENCE_TEST(FENV_FENCE(ys[i]) <= highest)) {
    tally->undecided++;
    fenv_result.fenv_exit = 1;
    goto fenv_done
#line 40
;
  }
  if (FENV_FENCE_TEST(FENV_FENCE(ys[i]) > highest))
    above++;
  else
    below++;
fenv_done:
  fenv_result.above = above;
  fenv_result.below = below;
  return fenv_result;
}

#line 18
/* The line is y = slope * x. Coordinates and slope lie in [0, 2]. */
void classify(Tally *tally, int count, double slope) {
  for (int i = 0; i < count; i++)
    heights[i] = ys[i] - slope * xs[i];

  int above = 0, below = 0;
  for (int i = 0; i < count; i++) {
    above += heights[i] > 1e-14;
    below += heights[i] < -1e-14;
  }

  for (int i = 0; i < count && above + below < count; i++) {
    if (fabs(heights[i]) <= 1e-14) {
      struct classify_fenv_1_result fenv_result = classify_fenv_1(tally, slope, above, below, i);
      above = fenv_result.above;
      below = fenv_result.below;
      if (fenv_result.fenv_exit)
        continue;
#line 46
    }
  }
  tally->above += above;
  tally->below += below;
}

int main(void) {
  for (int i = 0; i < POINTS; i++) {
    xs[i] = (i % 97 + 1) / 97.0;
    ys[i] = (i % 89 + 1) / 89.0;
  }
  Tally tally = {0};
  for (int line = 1; line <= LINES; line++)
    classify(&tally, POINTS, 97.0 * line / (89.0 * LINES));
  printf("%d above, %d below, %d too close to call\n", tally.above, tally.below, tally.undecided);
}
