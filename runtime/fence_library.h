/* Mends what GCC does in line in a way that is right only in the default mode. It builds on
 * fence.h. */

#ifndef FENV_LIBRARY /* Is call(x), by the C library's function of that name where GCC's own code is wrong. */
#if defined __clang__ || (!defined __FAST_MATH__ && (!defined __SSE2__ || defined __SSE4_1__))
#define FENV_LIBRARY(name, call, x) call(x)
#elif defined __cplusplus
extern "C++" { namespace fenv_outline { namespace fence {
template <class R> struct library {
  static const bool serves = false;
  template <class T> static R apply(double (*)(double), T &&) { __builtin_unreachable(); }
};
template <class R> struct by_double {
  static const bool serves = true;
  template <class T> static constexpr R apply(double (*f)(double), T x) {
    return static_cast<R>(FENV_FENCE_ALWAYS(f)(static_cast<double>(static_cast<R>(x))));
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
