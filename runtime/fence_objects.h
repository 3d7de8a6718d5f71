/* Fences for the objects that go into and come out of a function that cannot be made strict. They
 * build on fence.h. */

#if !defined __cplusplus && !defined FENV_FENCE_OBJECT /* Fences a structure, and what it points to. */
#define FENV_FENCE_OBJECT(x) __extension__({ FENV_FENCE_LOCAL (x); __typeof__(&fenv_v) fenv_p = &fenv_v; \
  __asm__ __volatile__("" : "+r"(fenv_p) : : "memory"); *fenv_p; })
#endif

#if defined __cplusplus && !defined FENV_FENCE_OBJECT /* An lvalue stays itself; a plain temporary is copied. */
extern "C++" { namespace fenv_outline { namespace fence {
template <class T, class = void> struct plain { static const bool value = false, small = false; };
template <class T> struct plain<T, typename when<is_class<T>::value && (sizeof(T) > 0), void>::type> {
  static const bool value = __is_trivially_constructible(T, T &) && __is_trivially_constructible(T, T &&),
                    small = sizeof(T) <= 64 && alignof(T) >= 4 && FENV_FENCE_WIDEST >= 16;
};
template <class Word> inline void hide_words(char *, tag<0>) noexcept {}
template <class Word, int N> inline void hide_words(char *p, tag<N>) noexcept {
  Word w; __builtin_memcpy(&w, p, sizeof w); FENV_FENCE_ASM(w, w); __builtin_memcpy(p, &w, sizeof w);
  fence::hide_words<Word>(p + sizeof w, tag<N - 1>());
}
template <class T> inline T hide_object(T v) noexcept {
  char *p = reinterpret_cast<char *>(__builtin_addressof(v));
  if (alignof(T) < 8) fence::hide_words<float>(p, tag<plain<T>::small ? sizeof v / 4 : 0>());
  else fence::hide_words<double>(p, tag<plain<T>::small ? sizeof v / 8 : 0>());
  return plain<T>::small ? v : fence::escape(v);
}
template <int N, class T> struct route { static const bool place = false, copy = plain<T>::value, number = N == 1 && kind<T>::number; };
template <int N, class T> struct route<N, T &> { static const bool place = N == 1 || is_class<T>::value, copy = false, number = false; };
template <int N, class T> constexpr typename when<N && route<N, T>::place, T>::type operator,(tag<N>, T &&v) noexcept {
  return __builtin_is_constant_evaluated() ? v : fence::escape(v);
}
template <int N, class T> constexpr typename when<N && route<N, T>::copy, T>::type operator,(tag<N>, T &&v) noexcept {
  return __builtin_is_constant_evaluated() ? v : fence::hide_object(v);
}
template <int N, class T> constexpr typename when<route<N, T>::number, T>::type operator,(tag<N>, T &&v) noexcept {
  return FENV_FENCE_ALWAYS(v);
}
template <class T> constexpr T copy(T v) noexcept { return v; }
} } }
#define FENV_FENCE_OBJECT(...) (::fenv_outline::fence::with<1>(), (__VA_ARGS__))
#define FENV_FENCE_CLASS(...) (::fenv_outline::fence::with<2>(), (__VA_ARGS__)) /* Leaves a number alone. */
#define FENV_FENCE_COPY(...) FENV_FENCE_OBJECT(::fenv_outline::fence::copy((__VA_ARGS__)))
#endif

#if defined __cplusplus && !defined FENV_FENCE_OPERAND /* For a type that a template leaves open. */
#define FENV_FENCE_OPERAND(...) FENV_FENCE(FENV_FENCE_CLASS(__VA_ARGS__))
#endif
