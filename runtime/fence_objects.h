/* Fences for the objects that go into and come out of a function that cannot be made strict. They
 * build on fence.h. */

#if !defined __cplusplus && !defined FENV_FENCE_OBJECT /* Fences a structure, and what it points to. */
#define FENV_FENCE_OBJECT(x) __extension__({ FENV_FENCE_LOCAL (x); __typeof__(&fenv_v) fenv_p = &fenv_v; \
  __asm__ __volatile__("" : "+r"(fenv_p) : : "memory"); *fenv_p; })
#endif

#if defined __cplusplus && !defined FENV_FENCE_OBJECT /* An lvalue stays itself; a plain temporary is copied. */
extern "C++" { namespace fenv_outline { namespace fence {
template <class Type, class = void> struct plain { static const bool value = false, small = false; };
template <class Type> struct plain<Type, typename when<is_class<Type>::value && (sizeof(Type) > 0), void>::type> {
  static const bool value = __is_trivially_constructible(Type, const Type &) && __is_trivially_constructible(Type, Type &) && __is_trivially_constructible(Type, Type &&),
                    small = sizeof(Type) <= 64 && alignof(Type) >= 4 && FENV_FENCE_WIDEST >= 16;
};
template <class Word> inline void hide_words(char *, tag<0>) noexcept {}
template <class Word, int Way> inline void hide_words(char *p, tag<Way>) noexcept {
  Word w; __builtin_memcpy(&w, p, sizeof w); FENV_FENCE_ASM(w, w); __builtin_memcpy(p, &w, sizeof w);
  fence::hide_words<Word>(p + sizeof w, tag<Way - 1>());
}
template <class Type> inline Type hide_object(Type v) noexcept {
  char *p = reinterpret_cast<char *>(__builtin_addressof(v));
  if (alignof(Type) < 8) fence::hide_words<float>(p, tag<plain<Type>::small ? sizeof v / 4 : 0>());
  else fence::hide_words<double>(p, tag<plain<Type>::small ? sizeof v / 8 : 0>());
  return plain<Type>::small ? v : fence::escape(v);
}
template <class Type> struct bare { typedef Type type; };
template <class Type> struct bare<const Type> : bare<Type> {};
template <class Type> struct bare<Type &> : bare<Type> {};
template <int Way, class Type> struct route {
  static const bool copy = Way && plain<typename bare<Type>::type>::value, place = false, number = Way == 1 && kind<Type>::number;
};
template <int Way, class Type> struct route<Way, Type &> {
  static const bool copy = Way == 3 && plain<typename bare<Type>::type>::value, number = false,
                    place = Way == 1 || (Way && !copy && is_class<Type>::value);
};
template <int Way, class Type> constexpr typename when<route<Way, Type>::place, Type>::type operator,(tag<Way>, Type &&v) noexcept {
  return __builtin_is_constant_evaluated() ? v : fence::escape(v);
}
template <int Way, class Type>
constexpr typename when<route<Way, Type>::copy, typename bare<Type>::type>::type operator,(tag<Way>, Type &&v) noexcept {
  return __builtin_is_constant_evaluated() ? v : fence::hide_object(v);
}
template <int Way, class Type> constexpr typename when<route<Way, Type>::number, Type>::type operator,(tag<Way>, Type &&v) noexcept {
  return FENV_FENCE_ALWAYS(v);
}
} } }
#define FENV_FENCE_OBJECT(...) (::fenv_outline::fence::with<1>(), (__VA_ARGS__))
#define FENV_FENCE_CLASS(...) (::fenv_outline::fence::with<2>(), (__VA_ARGS__)) /* Leaves a number alone. */
#define FENV_FENCE_COPY(...) (::fenv_outline::fence::with<3>(), (__VA_ARGS__)) /* Copies a plain lvalue too. */
#endif

#if defined __cplusplus && !defined FENV_FENCE_OPERAND /* For a type that a template leaves open. */
#define FENV_FENCE_OPERAND(...) FENV_FENCE(FENV_FENCE_CLASS(__VA_ARGS__))
#endif
