/* Fences for numbers, in C89 and C++11 with GNU extensions. A fence is an empty `asm volatile`
 * that takes a value and gives it back. The value has been computed by then, and what is computed
 * from it cannot start sooner, be folded, or be merged with anything else. */

#ifndef FENV_FENCE_ASM /* Fences a variable in the kind of register that it lives in. */
#if defined __SSE2_MATH__
#define FENV_FENCE_REGISTER "+x"
#elif defined __aarch64__ || (defined __ARM_FP && (__ARM_FP & 8))
#define FENV_FENCE_REGISTER "+w"
#elif defined __riscv_flen && __riscv_flen >= 64
#define FENV_FENCE_REGISTER "+f"
#else
#define FENV_FENCE_REGISTER "+m"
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
#ifdef __cplusplus /* Integers and pointers are up to 5, real numbers 8, and vectors 19 or more. */
#define FENV_FENCE_KIND(v) (__builtin_classify_type(v) & 63)
#else
#define FENV_FENCE_KIND(v) (__builtin_classify_type( \
  __builtin_choose_expr(__builtin_types_compatible_p(__typeof__(v), float), 0.0, v)) & 63)
#endif
#define FENV_FENCE_FITS(v) (FENV_FENCE_KIND(v) == 8 ? sizeof(v) == 4 || sizeof(v) == 8 : \
  FENV_FENCE_KIND(v) >= 19 && sizeof(v) >= 16 && sizeof(v) <= FENV_FENCE_WIDEST)
#define FENV_FENCE_ASM(v, fitting) \
  if (FENV_FENCE_FITS(v)) __asm__ __volatile__("" : FENV_FENCE_REGISTER(fitting)); \
  else if (FENV_FENCE_KIND(v) <= 5 && sizeof(v) <= sizeof(long)) __asm__ __volatile__("" : "+r"(v)); \
  else __asm__ __volatile__("" : "+m"(v))
#endif

#if !defined __cplusplus && !defined FENV_FENCE_ALWAYS /* Is x, computed here and hidden from the optimiser. */
#ifdef __clang__
#define FENV_FENCE_LOCAL _Pragma("clang diagnostic push") \
  _Pragma("clang diagnostic ignored \"-Wshadow\"") __auto_type fenv_v = _Pragma("clang diagnostic pop")
#else
#define FENV_FENCE_LOCAL __auto_type fenv_v =
#endif
#define FENV_FENCE_BEGIN __extension__({ FENV_FENCE_LOCAL (
#define FENV_FENCE_END ); \
  FENV_FENCE_ASM(fenv_v, __builtin_choose_expr(FENV_FENCE_FITS(fenv_v), fenv_v, *(double *)0)); fenv_v; })
#define FENV_FENCE_ALWAYS(x) FENV_FENCE_BEGIN x FENV_FENCE_END
#endif

#if defined __cplusplus && !defined FENV_FENCE_ALWAYS /* Is x, computed here and hidden from the optimiser. */
extern "C++" { namespace fenv_outline { namespace fence {
template <bool, class> struct when {};
template <class T> struct when<true, T> { typedef T type; };
template <class T, class = void> struct kind { static const bool number = false, wide = false; };
template <class T> struct is_class { static const bool value = __is_class(T) || __is_union(T); };
template <class T> struct kind<T, typename when<!is_class<T>::value && (sizeof(T) > 0), void>::type> {
  static const bool wide = sizeof(T) > 16 && sizeof(T) > FENV_FENCE_WIDEST && alignof(T) >= 16, number = !wide;
};
template <class T> inline T hide(T v) noexcept { FENV_FENCE_ASM(v, v); return v; }
template <class T> inline T &escape(T &v) noexcept {
  T *p = __builtin_addressof(v);
  __asm__ __volatile__("" : "+r"(p) : : "memory");
  return *p;
}
/* A comma that no overload takes is the built-in one, which leaves an object exactly as it is. */
template <int> struct tag {};
template <int N> constexpr tag<N> with() noexcept { return tag<N>(); }
template <class T> constexpr typename when<kind<T>::number, T>::type operator,(tag<0>, T v) noexcept {
  return __builtin_is_constant_evaluated() ? v : fence::hide(v);
}
template <class T> constexpr typename when<kind<T>::wide, const T &>::type operator,(tag<0>, const T &v) noexcept {
  return __builtin_is_constant_evaluated() ? v : fence::escape(v); /* No register can pass it. */
}
} } }
#define FENV_FENCE_BEGIN (::fenv_outline::fence::with<0>(), (
#define FENV_FENCE_END ))
#define FENV_FENCE_ALWAYS(...) FENV_FENCE_BEGIN __VA_ARGS__ FENV_FENCE_END
#endif

#ifndef FENV_FENCE /* A fence only where the compiler ignores FENV_ACCESS. */
#if !defined __clang__ || !(defined __x86_64__ || defined __i386__ || defined __aarch64__ || \
    defined __riscv || defined __powerpc__ || defined __s390__)
#define FENV_FENCE FENV_FENCE_ALWAYS
#elif defined __cplusplus
#define FENV_FENCE(...) __extension__(__VA_ARGS__)
#else
#define FENV_FENCE(x) __extension__(x)
#endif
#endif

#if !defined __cplusplus && !defined FENV_FENCE_OPEN /* A fence with no block to end a compound literal's life. */
#define FENV_FENCE_OPEN(x) ((void)0, __extension__(volatile __typeof__(x)[1]){x}[0])
#endif

#ifndef FENV_NOINLINE /* Keeps a caller's arithmetic out of a function that changes the mode. */
#if defined __clang__ && !defined __arm__
#define FENV_NOINLINE
#else
#define FENV_NOINLINE __attribute__((__noinline__))
#endif
#endif
