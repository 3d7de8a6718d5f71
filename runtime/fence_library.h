/* Mends what a compiler or its library does in a way that suits only the default environment. It
 * builds on fence.h. */

#ifndef FENV_LIBRARY /* Is call(x); by the library's function, where GCC's own code is wrong. */
#if defined __is_identifier /* Clang */ || \
    (!defined __FAST_MATH__ && (!defined __SSE2__ || defined __SSE4_1__))
#define FENV_LIBRARY(name, call, x) call(x)
#elif defined __cplusplus
extern "C++" {
namespace fenv_outline {
namespace fence {
template <class Ty> is_class<Ty> operand(const Ty &); /* A class has a function of its own. */
constexpr bool serves(const volatile void *) {
  return false;
}
constexpr bool serves(float *) {
  return true;
}
constexpr bool serves(double *) {
  return true;
}
template <class To, class Ty>
typename when<is_class<To>::value || is_class<Ty>::value, To>::type apply(To *, double (*)(double),
                                                                          const Ty &) {
  __builtin_unreachable();
}
template <class To, class Ty>
constexpr typename when<!is_class<To>::value && !is_class<Ty>::value, To>::type
apply(To *, double (*function)(double), Ty x) {
  return To(FENV_FENCE_ALWAYS(function)(double(To(x))));
}
} // namespace fence
} // namespace fenv_outline
}
#define FENV_LIBRARY_TYPE(...) static_cast<decltype(__VA_ARGS__) *>(nullptr)
#define FENV_LIBRARY(name, call, x) (!decltype(::fenv_outline::fence::operand(x))::value && \
  ::fenv_outline::fence::serves(FENV_LIBRARY_TYPE(call(x))) ? \
  ::fenv_outline::fence::apply(FENV_LIBRARY_TYPE(call(x)), &__builtin_##name, x) : call(x))
#else
#define FENV_LIBRARY(name, call, x) (sizeof(call(x)) > 8 ? call(x) : \
  (__typeof__(call(x)))FENV_FENCE_ALWAYS(&__builtin_##name)((double)(__typeof__(call(x)))(x)))
#endif
#endif

#if defined __cplusplus && !defined FENV_ORDERED /* Adds a `<` that signals for a NaN. */
extern "C++" {
namespace fenv_outline {
namespace fence { /* The one that FENV_FENCE_ALWAYS declares, so that must come first. */
inline bool unordered() noexcept {
#if defined __clang__ && __clang_major__ >= 16 && (defined __x86_64__ || defined __aarch64__)
#pragma clang fp exceptions(strict)
#endif
  volatile float zero = 0;
  zero = zero / zero;
  return false;
}
struct less {
  template <class Ty> constexpr bool operator()(const Ty &a, const Ty &b) const {
    return a < b;
  }
  template <class Ty> static constexpr bool signalling(Ty a, Ty b) noexcept {
    return !__builtin_is_constant_evaluated() && __builtin_expect(__builtin_isunordered(a, b), 0)
               ? fence::unordered()
               : a < b;
  }
  constexpr bool operator()(float a, float b) const noexcept {
    return signalling(a, b);
  }
  constexpr bool operator()(double a, double b) const noexcept {
    return signalling(a, b);
  }
  constexpr bool operator()(long double a, long double b) const noexcept {
    return signalling(a, b);
  }
};
} // namespace fence
} // namespace fenv_outline
}
#define FENV_ORDERED(...) __VA_ARGS__, ::fenv_outline::fence::less()
#endif

#ifndef FENV_SIGNALLING /* Is x, and signals for a NaN where Clang's `<` would not. */
#if !defined __is_identifier || FENV_CLANG_IS_STRICT
#define FENV_SIGNALLING(x) (x)
#elif defined __cplusplus
extern "C++" {
namespace fenv_outline {
namespace fence {
struct order {};
constexpr order ordered() noexcept {
  return order();
}
template <class Ty> struct real {
  static const bool value = __builtin_classify_type(*static_cast<Ty *>(nullptr)) == 8;
};
template <class Ty> inline Ty invalid(Ty v) noexcept {
  FENV_FENCE_ALWAYS(static_cast<double>(FENV_FENCE_ALWAYS(__builtin_nansf(""))));
  return v;
}
template <class Ty>
constexpr typename when<real<Ty>::value, Ty>::type operator,(order, Ty v) noexcept {
  return !__builtin_is_constant_evaluated() && __builtin_isnan(v) ? fence::invalid(v) : v;
}
} // namespace fence
} // namespace fenv_outline
}
#define FENV_SIGNALLING(x) (::fenv_outline::fence::ordered(), (x))
#else
#define FENV_SIGNALLING(x) __extension__({ FENV_FENCE_LOCAL (x); if (__builtin_isnan(fenv_v)) \
  (void)FENV_FENCE_ALWAYS((double)FENV_FENCE_ALWAYS(__builtin_nansf(""))); fenv_v; })
#endif
#endif

#ifndef FENV_UNFOLDED /* Is x, hidden only if Clang finds it constant: it would make x - x +0. */
#ifndef __is_identifier
#define FENV_UNFOLDED(x) (x)
#elif defined __cplusplus /* FENV_FENCE_ALWAYS has chosen the namespace. */
extern "C++" {
namespace fenv_outline {
namespace fence {
struct term {};
constexpr term unfolded() noexcept {
  return term();
}
template <class Ty> inline Ty unfold(Ty v) noexcept {
  if (__builtin_constant_p(v))
    __asm__ FENV_FENCE_REGISTER(v);
  return v;
}
template <class> struct foldable {};
template <> struct foldable<float> {
  typedef float type;
};
template <> struct foldable<double> {
  typedef double type;
};
template <class Ty> constexpr typename foldable<Ty>::type operator,(term, Ty v) noexcept {
  return __builtin_is_constant_evaluated() ? v : fence::unfold(v);
}
} // namespace fence
} // namespace fenv_outline
}
#define FENV_UNFOLDED(x) (::fenv_outline::fence::unfolded(), (x))
#else
#define FENV_UNFOLDED(x) __extension__({ FENV_FENCE_LOCAL (x); \
  if (FENV_FENCE_FITS(fenv_v) && __builtin_constant_p(fenv_v)) __asm__ FENV_FENCE_REGISTER( \
    __builtin_choose_expr(FENV_FENCE_FITS(fenv_v), fenv_v, *(double *)0)); fenv_v; })
#endif
#endif

#ifndef FENV_FENCE_TERM /* The fence for a term that may cancel another. */
#define FENV_FENCE_TERM(x) FENV_UNFOLDED(FENV_FENCE(x))
#endif

#ifndef FENV_FLT_ROUNDS /* GCC's FLT_ROUNDS is always 1. */
#define FENV_FLT_ROUNDS (fegetround() == FE_TONEAREST ? 1 : fegetround() == FE_UPWARD ? 2 : \
  fegetround() == FE_DOWNWARD ? 3 : 0)
#endif

#ifndef FENV_SET_WORKERS /* Lends this thread's rounding mode to those of GCC's OpenMP pool. */
#if defined _OPENMP && !defined __clang__
#define FENV_WORKERS(mode) do { int fenv_own = fegetround(); if (fenv_own != FE_TONEAREST) { \
  _Pragma("omp parallel") { fesetround(mode); } fesetround(fenv_own); } } while (0)
#else
#define FENV_WORKERS(mode) (void)0
#endif
#define FENV_SET_WORKERS FENV_WORKERS(fenv_own)
#define FENV_RESET_WORKERS FENV_WORKERS(FE_TONEAREST)
#endif
