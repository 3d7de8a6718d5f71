/* Mends what GCC does in line in a way that is right only in the default mode. It builds on
 * fence.h. */

#ifndef FENV_LIBRARY /* Is call(x), by the C library's function of that name where GCC's own code is wrong. */
#if defined __clang__ || (!defined __FAST_MATH__ && (!defined __SSE2__ || defined __SSE4_1__))
#define FENV_LIBRARY(name, call, x) call(x)
#elif defined __cplusplus
extern "C++" { namespace fenv_outline { namespace fence {
template <class Result> struct library {
  static const bool serves = false;
  template <class Type> static Result apply(double (*)(double), Type &&) { __builtin_unreachable(); }
};
template <class Result> struct by_double {
  static const bool serves = true;
  template <class Type> static constexpr Result apply(double (*f)(double), Type x) {
    return static_cast<Result>(FENV_FENCE_ALWAYS(f)(static_cast<double>(static_cast<Result>(x))));
  }
};
template <> struct library<float> : by_double<float> {};
template <> struct library<double> : by_double<double> {};
} } }
#define FENV_LIBRARY(name, call, x) (::fenv_outline::fence::library<decltype(call(x))>::serves ? \
  ::fenv_outline::fence::library<decltype(call(x))>::apply(&__builtin_##name, x) : call(x))
#else
#define FENV_LIBRARY(name, call, x) (sizeof(call(x)) > 8 ? call(x) : \
  (__typeof__(call(x)))FENV_FENCE_ALWAYS(&__builtin_##name)((double)(__typeof__(call(x)))(x)))
#endif
#endif

#ifndef FENV_FLT_ROUNDS /* GCC's FLT_ROUNDS is always 1. */
#include <fenv.h>
#define FENV_FLT_ROUNDS (fegetround() == FE_TONEAREST ? 1 : fegetround() == FE_UPWARD ? 2 : \
  fegetround() == FE_DOWNWARD ? 3 : 0)
#endif
