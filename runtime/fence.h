/* Fences for numbers, in C89 and C++11 with GNU extensions. A fence is an empty `asm volatile`
 * that takes a value and gives it back. The value has been computed by then, and what is computed
 * from it cannot start sooner, be folded, or be merged with anything else.
 *
 * FENV_CLANG_IS_STRICT stands for a condition that the tool fills in from its table of targets. */

#ifndef FENV_FENCE_ASM /* Fences a variable in the kind of register that it lives in. */
#if defined __SSE2_MATH__ && defined __AVX__ && !defined __is_identifier && __GNUC__ >= 9
#define FENV_FENCE_SCALAR(v) /* GCC's own copy would be a vmovsd, which takes a cycle. */ \
  if (sizeof(v) <= 8) __asm__ __volatile__ __inline__( \
    ".ifnc %0,%1\n\t%vmovaps {%1,%0|%0,%1}\n\t.endif" : "=x"(v) : "x"(v)); else
#else
#define FENV_FENCE_SCALAR(v)
#endif
#ifdef __SSE2_MATH__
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
#if !defined __SSE2__ || __LDBL_MANT_DIG__ != 64 || defined __is_identifier || defined _SOFT_FLOAT
#define FENV_FENCE_X87(v)
#elif defined __cplusplus
#define FENV_FENCE_X87(v) \
  else if (__is_same_as(decltype(v), long double)) __asm__ __volatile__("" : "+t"(v));
#else
#define FENV_FENCE_X87(v) else if (__builtin_types_compatible_p(__typeof__(v), long double)) \
  __asm__ __volatile__("" : "+t"(v));
#endif
#define FENV_FENCE_FITS(v) (FENV_FENCE_KIND(v) == 8 ? sizeof(v) == 4 || sizeof(v) == 8 : \
  FENV_FENCE_KIND(v) >= 19 && sizeof(v) >= 16 && sizeof(v) <= FENV_FENCE_WIDEST)
#define FENV_FENCE_ASM(v, fitting) \
  if (FENV_FENCE_FITS(v)) { \
    FENV_FENCE_SCALAR(fitting) __asm__ __volatile__ FENV_FENCE_REGISTER(fitting); } \
  else if (FENV_FENCE_KIND(v) <= 5 && sizeof(v) <= sizeof(long)) \
    __asm__ __volatile__("" : "+r"(v)); \
  FENV_FENCE_X87(v) else __asm__ __volatile__("" : "+m"(v))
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
#if !(FENV_CLANG_IS_STRICT)
#define FENV_FENCE FENV_FENCE_ALWAYS
#elif defined __cplusplus
#define FENV_FENCE(...) __extension__(__VA_ARGS__)
#else
#define FENV_FENCE(x) __extension__(x)
#endif
#endif

#if !defined __cplusplus && !defined FENV_FENCE_OPEN /* A fence that compound literals outlive. */
#define FENV_FENCE_OPEN(x) ((void)0, __extension__(volatile __typeof__((void)0, x)[1]){x}[0])
#endif

#ifndef FENV_FENCE_SCALABLE /* A fence for a vector that has no size, as in Arm's SVE. */
#ifdef __cplusplus
#define FENV_FENCE_SCALABLE(...) __extension__({ \
  auto fenv_s = (__VA_ARGS__); __asm__ __volatile__("" : : "r"(&fenv_s) : "memory"); fenv_s; })
#else
#define FENV_FENCE_SCALABLE(x) __extension__({ \
  __auto_type fenv_s = (x); __asm__ __volatile__("" : : "r"(&fenv_s) : "memory"); fenv_s; })
#endif
#endif

#if defined __cplusplus && !defined FENV_CONSTINIT /* Keeps an initializer constant for GCC. */
#ifdef __is_identifier
#define FENV_CONSTINIT __attribute__((__require_constant_initialization__))
#elif __GNUC__ >= 10
#define FENV_CONSTINIT __constinit
#else
#define FENV_CONSTINIT
#endif
#endif

#ifndef FENV_NOINLINE /* Keeps a caller's arithmetic out of a function that changes the mode. */
#if FENV_CLANG_IS_STRICT
#define FENV_NOINLINE
#else
#define FENV_NOINLINE __attribute__((__noinline__))
#endif
#endif

#if defined __cplusplus && !defined FENV_FENCE_STORE /* Fences the number that x has stored. */
extern "C++" {
namespace fenv_outline {
namespace fence {
struct store {};
constexpr store stored() noexcept {
  return store();
}
template <class Ty> struct writable : kind<Ty> {};
template <class Ty> struct writable<const Ty> : kind<void> {};
template <class Ty> struct writable<volatile Ty> : kind<void> {};
template <class Ty>
constexpr typename when<writable<Ty>::number, Ty &>::type operator,(store, Ty &v) noexcept {
  return __builtin_is_constant_evaluated() ? v : (v = FENV_FENCE_ALWAYS(v));
}
} // namespace fence
} // namespace fenv_outline
}
#define FENV_FENCE_STORE(...) (::fenv_outline::fence::stored(), (__VA_ARGS__))
#endif

#if defined __cplusplus && !defined FENV_FENCE_AS /* Converts a number between two fences. */
extern "C++" {
namespace fenv_outline {
namespace fence {
template <class Ty> struct is_floating {
  static const bool value = false;
};
template <class Ty> struct is_floating<const Ty> : is_floating<Ty> {};
template <> struct is_floating<float> {
  static const bool value = true;
};
template <> struct is_floating<double> : is_floating<float> {};
template <> struct is_floating<long double> : is_floating<float> {};
template <class Ty> struct as {
  static const bool value = kind<Ty>::number;
  typedef Ty type;
};
template <class Ty> struct as<const Ty> : as<Ty> {};
template <class Ty> struct as<volatile Ty> : as<Ty> {};
template <class Ty> struct as<const volatile Ty> : as<Ty> {};
template <class Ty> struct as<Ty &> : as<Ty> {};
template <class Ty> struct as<Ty &&> : as<Ty> {};
template <class To, class Ty> struct rounds {
  static const bool value =
      as<To>::value && kind<Ty>::number && (is_floating<To>::value || is_floating<Ty>::value);
};
template <class To, class Ty> struct differs : rounds<To, Ty> {};
template <class Ty> struct differs<Ty, Ty> : as<void> {};
template <class To, class Ty> /* A reference must still be bound to an object of its own type. */
struct rounds<To &, Ty> : differs<typename as<To>::type, Ty> {};
template <class To, class Ty> struct rounds<To &&, Ty> : rounds<To &, Ty> {};
template <class Ty> constexpr as<Ty> to() noexcept {
  return as<Ty>();
}
template <class To, class Ty>
constexpr typename when<rounds<To, Ty>::value, typename as<To>::type>::type operator,(
    as<To>, Ty v) noexcept {
  return FENV_FENCE_ALWAYS(static_cast<typename as<To>::type>(FENV_FENCE_ALWAYS(v)));
}
} // namespace fence
} // namespace fenv_outline
}
#define FENV_FENCE_AS(To, ...) (::fenv_outline::fence::to<To>(), (__VA_ARGS__))
#endif

#if defined __cplusplus && !defined FENV_FENCE_RESULT /* Goes before `return x;`. */
#if !(FENV_CLANG_IS_STRICT) && (__GNUC__ >= 7 || defined __is_identifier)
extern "C++" {
namespace fenv_outline {
namespace fence {
template <class To, class Ty> rounds<To &, Ty> returned(const volatile Ty &);
} // namespace fence
} // namespace fenv_outline
}
#if __cplusplus < 201703 && (__GNUC__ >= 12 || defined __is_identifier)
#define FENV_FENCE_IF _Pragma("GCC diagnostic push") \
  _Pragma("GCC diagnostic ignored \"-Wc++17-extensions\"") if constexpr
#define FENV_FENCE_THEN _Pragma("GCC diagnostic pop")
#else
#define FENV_FENCE_IF if constexpr
#define FENV_FENCE_THEN
#endif
#define FENV_FENCE_RESULT(To, x) /* An object must be returned bare, or it would be copied. */ \
  FENV_FENCE_IF (decltype(::fenv_outline::fence::returned<To>(x))::value) { FENV_FENCE_THEN \
    return FENV_FENCE_AS(To, x); \
  } else
#else
#define FENV_FENCE_RESULT(To, x)
#endif
#endif

#ifndef FENV_FENCE_TEST /* Holds a comparison by the branch that it will mostly become anyway. */
#if FENV_CLANG_IS_STRICT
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
