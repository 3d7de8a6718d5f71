#include "test.h"

/* Added by fenv-outline, to keep operations in order with the floating-point environment. */
#ifndef FENV_PIN /* Is x, computed at this point and hidden from the optimiser. */
#if defined __SSE2_MATH__
#define FENV_REGISTER "x"
#elif defined __aarch64__ || (defined __ARM_FP && (__ARM_FP & 8))
#define FENV_REGISTER "w"
#elif defined __riscv_flen && __riscv_flen >= 64
#define FENV_REGISTER "f"
#else
#define FENV_REGISTER "m"
#endif
#ifdef __clang__
#define FENV_HIDE(v) \
  if (__builtin_classify_type(v) == 8 ? sizeof(v) == 4 || sizeof(v) == 8 \
      : __builtin_classify_type(v) == 19 && FENV_REGISTER[0] > 'm' && sizeof(v) >= 16) \
    __asm__ __volatile__("" : "+" FENV_REGISTER(v)); \
  else \
    __asm__ __volatile__("" : "+m"(v))
#else
#define FENV_HIDE(v) __asm__ __volatile__("" : "+rm" FENV_REGISTER(v))
#endif
extern "C++" { namespace fenv_outline {
enum { HIDES_SCALARS = 1, KEEPS_LVALUES = 2, COPIES_OBJECTS = 4 };
template <int> struct tag {};
template <int N> constexpr tag<N> pin() noexcept { return tag<N>(); }
template <bool, class> struct when {};
template <class T> struct when<true, T> { typedef T type; };
template <class T, bool = __is_class(T) || __is_union(T), class = void> struct kind {
  static const bool scalar = !__is_class(T) && !__is_union(T), trivial = false, small = false, wide = false;
};
template <class T> struct kind<T, false, typename when<(sizeof(T) > 16), void>::type> {
  static const bool scalar = alignof(T) < 16, trivial = false, small = false, wide = !scalar;
};
template <class T> struct kind<T, true, typename when<(sizeof(T) > 0), void>::type> {
  static const bool scalar = false, wide = false,
                    trivial = __is_trivially_constructible(T, T &) && __is_trivially_constructible(T, T &&),
                    small = trivial && sizeof(T) <= 64 && alignof(T) >= 4;
};
template <int N, class T> struct route { /* For an rvalue. */
  typedef T bare;
  static const bool by_value = kind<T>::scalar && (N & 3) == HIDES_SCALARS;
  static const bool scalar = kind<T>::scalar && N == 3, words = kind<T>::small,
                    copy = kind<T>::trivial && !words, place = kind<T>::wide, same = false;
};
template <int N, class T> struct route<N, T &> {
  typedef T bare;
  static const bool scalar = false, words = kind<T>::small && N >= COPIES_OBJECTS, copy = false,
                    place = kind<T>::scalar ? N == 3 : !words, same = kind<T>::scalar && N == 2;
};
template <class T> inline T hide(T v) noexcept { FENV_HIDE(v); return v; }
template <class Word> inline void hide_at(char *, tag<0>) noexcept {}
template <class Word, int N> inline void hide_at(char *p, tag<N>) noexcept {
  Word w; __builtin_memcpy(&w, p, sizeof w); FENV_HIDE(w); __builtin_memcpy(p, &w, sizeof w);
  ::fenv_outline::hide_at<Word>(p + sizeof w, tag<N - 1>());
}
template <class Word, class T> inline T hide_words(T v) noexcept {
  char *p = reinterpret_cast<char *>(__builtin_addressof(v));
  ::fenv_outline::hide_at<Word>(p, tag<sizeof v / sizeof(Word)>());
  return v;
}
template <class T> inline T &escape(T &v) noexcept {
  T *p = __builtin_addressof(v);
  __asm__ __volatile__("" : "+r"(p) : : "memory");
  return *p;
}
#define FENV_COMMA(condition, Result, Operand, pinned) template <int N, class T> \
  constexpr typename when<(condition), Result>::type operator,(tag<N>, Operand v) noexcept { \
    return static_cast<Result>(__builtin_is_constant_evaluated() ? v : pinned); }
#define FENV_ROUTE route<N, T>
FENV_COMMA(FENV_ROUTE::by_value, T, T, ::fenv_outline::hide(v))
FENV_COMMA(FENV_ROUTE::scalar, T, T &&, ::fenv_outline::hide(v))
FENV_COMMA(FENV_ROUTE::words, typename FENV_ROUTE::bare, T &&, alignof(T) < 8
           ? ::fenv_outline::hide_words<float>(v) : ::fenv_outline::hide_words<double>(v))
FENV_COMMA(FENV_ROUTE::copy, T, T &&, ::fenv_outline::escape(v))
FENV_COMMA(FENV_ROUTE::place, T &&, T &&, ::fenv_outline::escape(v))
FENV_COMMA(FENV_ROUTE::same, T &&, T &&, v)
} }
#define FENV_WITH(n, ...) (::fenv_outline::pin<n>(), (__VA_ARGS__))
#define FENV_PIN(...) FENV_WITH(1, __VA_ARGS__)
#define FENV_PIN_OBJECT(...) FENV_WITH(3, __VA_ARGS__) /* An lvalue stays one. */
#if defined __clang__ && (defined __x86_64__ || defined __i386__ || defined __aarch64__ || \
    defined __riscv || defined __powerpc__ || defined __s390__)
#define FENV_SCALARS 0
#else
#define FENV_SCALARS 1
#endif
/* For templates: a fence if x is a scalar, and a pin if it is an object. */
#define FENV_OPERAND(...) FENV_WITH(FENV_SCALARS, __VA_ARGS__)
#define FENV_PLACE(...) FENV_WITH(FENV_SCALARS + 2, __VA_ARGS__)
#define FENV_VALUE(...) FENV_WITH(FENV_SCALARS + 4, __VA_ARGS__)
#endif

template <class T> T upper_third(T *x, int n) {
  for (int i = 0; i < n; i++)
    x[i] += 1;
  [&, x]() __attribute__((noinline, aligned(64))) {
#ifdef __clang__
#pragma STDC FENV_ACCESS ON
#endif
    fesetround(FE_UPWARD);
    FENV_PLACE(x[0]) /= 3;
    fesetround(FE_TONEAREST);
    __asm__ __volatile__(""); /* A tail call would be slow. */
  }();
  return x[0];
}

int main() {
  double x[8] = {};
  EXPECT(upper_third(x, 8) == 0x1.5555555555556p-2);
}
