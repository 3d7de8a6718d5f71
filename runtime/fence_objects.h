/* Fences for the objects that go into and come out of a function that cannot be made strict. They
 * build on fence.h. */

#if !defined __cplusplus && !defined FENV_FENCE_OBJECT /* Fences x, and what it points to. */
#define FENV_FENCE_OBJECT(x) __extension__({ FENV_FENCE_LOCAL (x); \
  __typeof__(&fenv_v) fenv_p = &fenv_v; \
  __asm__ __volatile__("" : "+r"(fenv_p) : : "memory"); *fenv_p; })
#endif

#if defined __cplusplus && !defined FENV_FENCE_OBJECT /* Fences x. An lvalue stays itself. */
extern "C++" {
namespace fenv_outline {
namespace fence {
template <class Ty, class = void> struct plain {
  static const bool value = false, small = false;
};
template <class Ty>
struct plain<Ty, typename when<is_class<Ty>::value && (sizeof(Ty) > 0), void>::type> {
  static const bool value = __is_trivially_constructible(Ty, const Ty &) &&
                            __is_trivially_constructible(Ty, Ty &) &&
                            __is_trivially_constructible(Ty, Ty &&);
  static const bool small = sizeof(Ty) <= 64 && alignof(Ty) >= 4 && FENV_FENCE_WIDEST >= 16;
};
template <class Word> inline void hide_words(char *, tag<0>) noexcept {}
template <class Word, int Count> inline void hide_words(char *p, tag<Count>) noexcept {
  Word w;
  __builtin_memcpy(&w, p, sizeof w);
  FENV_FENCE_ASM(w, w);
  __builtin_memcpy(p, &w, sizeof w);
  fence::hide_words<Word>(p + sizeof w, tag<Count - 1>());
}
template <class Ty> inline Ty hide_object(Ty v) noexcept {
  char *p = reinterpret_cast<char *>(__builtin_addressof(v));
  if (alignof(Ty) < 8)
    fence::hide_words<float>(p, tag<plain<Ty>::small ? sizeof v / 4 : 0>());
  else
    fence::hide_words<double>(p, tag<plain<Ty>::small ? sizeof v / 8 : 0>());
  return plain<Ty>::small ? v : fence::escape(v);
}
template <class Ty> struct bare {
  typedef Ty type;
};
template <class Ty> struct bare<const Ty> : bare<Ty> {};
template <class Ty> struct bare<Ty &> : bare<Ty> {};
template <int Way, class Ty> struct route {
  static const bool copy = Way && plain<typename bare<Ty>::type>::value, place = false;
  static const bool number = Way == 1 && kind<Ty>::number;
};
template <int Way, class Ty> struct route<Way, Ty &> {
  static const bool copy = Way == 3 && plain<typename bare<Ty>::type>::value, number = false;
  static const bool place = Way == 1 || (Way && !copy && is_class<Ty>::value);
};
template <int Way, class Ty>
constexpr typename when<route<Way, Ty>::place, Ty>::type operator,(tag<Way>, Ty &&v) noexcept {
  return __builtin_is_constant_evaluated() ? v : fence::escape(v);
}
template <int Way, class Ty>
constexpr typename when<route<Way, Ty>::copy, typename bare<Ty>::type>::type operator,(
    tag<Way>, Ty &&v) noexcept {
  return __builtin_is_constant_evaluated() ? v : fence::hide_object(v);
}
template <int Way, class Ty>
constexpr typename when<route<Way, Ty>::number, Ty>::type operator,(tag<Way>, Ty &&v) noexcept {
  return FENV_FENCE_ALWAYS(v);
}
} // namespace fence
} // namespace fenv_outline
}
#define FENV_FENCE_OBJECT(...) (::fenv_outline::fence::with<1>(), (__VA_ARGS__))
/* The first leaves a number alone. The second copies a plain lvalue, as all do a temporary. */
#define FENV_FENCE_CLASS(...) (::fenv_outline::fence::with<2>(), (__VA_ARGS__))
#define FENV_FENCE_COPY(...) (::fenv_outline::fence::with<3>(), (__VA_ARGS__))
#endif

#if defined __cplusplus && !defined FENV_FENCE_OPERAND /* For a dependent type. */
#define FENV_FENCE_OPERAND(...) FENV_FENCE(FENV_FENCE_CLASS(__VA_ARGS__))
#endif

#if defined __cplusplus && !defined FENV_FENCE_ARGUMENT /* Also pins what the callee stores. */
extern "C++" {
namespace fenv_outline {
namespace fence {
struct ending { /* It lives to the end of the full expression, and so past the call. */
  ~ending() {
    __asm__ __volatile__("" : : : "memory");
  }
  explicit operator bool() const noexcept {
    return true;
  }
};
constexpr bool needs_no_ending() noexcept {
#if FENV_CLANG_IS_STRICT
  return true;
#else
  return __builtin_is_constant_evaluated();
#endif
}
} // namespace fence
} // namespace fenv_outline
}
#define FENV_FENCE_ARGUMENT(...) (static_cast<void>(::fenv_outline::fence::needs_no_ending() || \
  ::fenv_outline::fence::ending()), FENV_FENCE_OBJECT(__VA_ARGS__))
#endif
