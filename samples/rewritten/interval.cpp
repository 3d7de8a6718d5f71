#line 1 "interval.cpp"
// Smooths a signal, then encloses the slope between its ends with an interval class.
//
// A guard sets the rounding mode and its destructor restores it. The operators round upward only,
// and get a lower bound by negating twice.
#include <cfenv>
#include <cstddef>
#include <cstdio>
#include <vector>

class RoundingGuard {
public:
  explicit RoundingGuard(int mode) {
#ifdef __clang__
#pragma STDC FENV_ACCESS ON
#endif
#line 14
    saved = std::fegetround();
    std::fesetround(mode);
  }
  ~RoundingGuard() {
#ifdef __clang__
#pragma STDC FENV_ACCESS ON
#endif
#line 19
    std::fesetround(saved);
  }
  RoundingGuard(const RoundingGuard &) = delete;
  RoundingGuard &operator=(const RoundingGuard &) = delete;

private:
  int saved;
};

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
#if defined __cplusplus && !defined FENV_FENCE_ALWAYS /* Is x, computed here and then hidden. */
extern "C++" {
namespace fenv_outline {
#if defined __AVX512F__ /* The linker must not give these functions to a file built without it. */
inline namespace avx512 {
namespace fence {}
} // namespace avx512
#elif defined __AVX__
inline namespace avx {
namespace fence {}
} // namespace avx
#endif
namespace fence {
template <bool, class> struct when {};
template <class Ty> struct when<true, Ty> {
  typedef Ty type;
};
template <class Ty> struct is_class {
  static const bool value = __is_class(Ty) || __is_union(Ty);
};
template <class Ty, class = void> struct kind {
  static const bool number = false, wide = false;
};
template <class Ty>
struct kind<Ty, typename when<!is_class<Ty>::value && (sizeof(Ty) > 0), void>::type> {
  static const bool wide = sizeof(Ty) > 16 && sizeof(Ty) > FENV_FENCE_WIDEST && alignof(Ty) >= 16;
  static const bool number = !wide; /* No register can pass a wide vector. */
};
template <class Ty> inline Ty hide(Ty v) noexcept {
  FENV_FENCE_ASM(v, v);
  return v;
}
template <class Ty> inline Ty &escape(Ty &v) noexcept {
  Ty *p = __builtin_addressof(v);
  __asm__ __volatile__("" : "+r"(p) : : "memory");
  return *p;
}
/* A comma that no overload takes is the built-in one, which leaves an object exactly as it is. */
template <int> struct tag {};
template <int Way> constexpr tag<Way> with() noexcept {
  return tag<Way>();
}
template <class Ty>
constexpr typename when<kind<Ty>::number, Ty>::type operator,(tag<0>, Ty v) noexcept {
  return __builtin_is_constant_evaluated() ? v : fence::hide(v);
}
template <class Ty>
constexpr typename when<kind<Ty>::wide, const Ty &>::type operator,(tag<0>, const Ty &v) noexcept {
  return __builtin_is_constant_evaluated() ? v : fence::escape(v);
}
} // namespace fence
} // namespace fenv_outline
}
#define FENV_FENCE_BEGIN (::fenv_outline::fence::with<0>(), (
#define FENV_FENCE_END ))
#define FENV_FENCE_ALWAYS(...) FENV_FENCE_BEGIN __VA_ARGS__ FENV_FENCE_END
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
#pragma GCC diagnostic pop
#if defined FENV_FENCE_REGISTER + defined FENV_FENCE_WIDEST + defined FENV_FENCE_KIND + \
    defined FENV_FENCE_FITS + defined FENV_FENCE_ASM + defined FENV_FENCE_BEGIN + \
    defined FENV_FENCE_END + defined FENV_FENCE_ALWAYS + defined FENV_FENCE
#endif /* That counts as a use, for -Wunused-macros. */

#line 28
// The operators need a RoundingGuard for FE_UPWARD.
struct Interval {
  double lower, upper;

  Interval operator-(Interval other) const {
#ifdef __clang__
#pragma STDC FENV_ACCESS ON
#endif
#line 34
    return {-(FENV_FENCE(FENV_FENCE(other.upper) - FENV_FENCE(lower))), FENV_FENCE(FENV_FENCE(upper) - FENV_FENCE(other.lower))};
  }

  // The divisor is positive.
  Interval operator/(double divisor) const {
#ifdef __clang__
#pragma STDC FENV_ACCESS ON
#endif
#line 40
    divisor = FENV_FENCE(divisor); return {-(FENV_FENCE(FENV_FENCE(-lower) / divisor)), FENV_FENCE(FENV_FENCE(upper) / divisor)};
  }
};

template <typename T> Interval smoothed_slope(std::vector<T> signal, int passes) {
  std::vector<T> next = signal;
  const std::size_t size = signal.size();
  for (int pass = 0; pass < passes; pass++) {
    for (std::size_t i = 1; i + 1 < size; i++)
      next[i] = (signal[i - 1] + signal[i + 1]) * T(0.25) + signal[i] * T(0.5);
    signal.swap(next);
  }

  const double first = signal[1], last = signal[size - 2], distance = size - 3;
  return [&, first, last, distance]() __attribute__((noinline)) -> Interval {
#ifdef __clang__
#pragma STDC FENV_ACCESS ON
#endif
#line 56
    RoundingGuard upward(FE_UPWARD);
    return (Interval{last, last} - Interval{first, first}) / distance;
  }();
}

int main() {
  std::vector<float> signal(1024);
  for (std::size_t i = 0; i < signal.size(); i++)
    signal[i] = float(1 + i + i * 37 % 101);
  const Interval slope = smoothed_slope(signal, 200000);
  std::printf("slope: [%.17g, %.17g]\n", slope.lower, slope.upper);
}
