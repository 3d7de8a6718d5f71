/* The definitions that rewritten C++ relies on. They are valid from C++11 on, and the same in every
 * file, so that inline functions which use them have one definition. */
#include "edit/output.h"

/* A comma that no overload takes is the built-in one, which leaves its operand exactly as it was:
 * void, a bit-field, or a temporary that is built in its final place. */
/* clang-format off */
static const char PINS[] =
    "extern \"C++\" { namespace fenv_outline {\n"
    "enum { HIDES_SCALARS = 1, KEEPS_LVALUES = 2, COPIES_OBJECTS = 4 };\n"
    "template <int> struct tag {};\n"
    "template <int N> constexpr tag<N> pin() noexcept { return tag<N>(); }\n"
    "template <bool, class> struct when {};\n"
    "template <class T> struct when<true, T> { typedef T type; };\n"
    "template <class T, bool = __is_class(T) || __is_union(T), class = void> struct kind {\n"
    "  static const bool scalar = !__is_class(T) && !__is_union(T), trivial = false, small = false, wide = false;\n"
    "};\n"
    "template <class T> struct kind<T, false, typename when<(sizeof(T) > 16), void>::type> {\n"
    "  static const bool scalar = alignof(T) < 16, trivial = false, small = false, wide = !scalar;\n"
    "};\n"
    "template <class T> struct kind<T, true, typename when<(sizeof(T) > 0), void>::type> {\n"
    "  static const bool scalar = false, wide = false,\n"
    "                    trivial = __is_trivially_constructible(T, T &) && __is_trivially_constructible(T, T &&),\n"
    "                    small = trivial && sizeof(T) <= 64 && alignof(T) >= 4;\n"
    "};\n"
    "template <int N, class T> struct route { /* For an rvalue. */\n"
    "  typedef T bare;\n"
    "  static const bool by_value = kind<T>::scalar && (N & 3) == HIDES_SCALARS;\n"
    "  static const bool scalar = kind<T>::scalar && N == 3, words = kind<T>::small,\n"
    "                    copy = kind<T>::trivial && !words, place = kind<T>::wide, same = false;\n"
    "};\n"
    "template <int N, class T> struct route<N, T &> {\n"
    "  typedef T bare;\n"
    "  static const bool scalar = false, words = kind<T>::small && N >= COPIES_OBJECTS, copy = false,\n"
    "                    place = kind<T>::scalar ? N == 3 : !words, same = kind<T>::scalar && N == 2;\n"
    "};\n"
    "template <class T> inline T hide(T v) noexcept { FENV_HIDE(v); return v; }\n"
    "template <class Word> inline void hide_at(char *, tag<0>) noexcept {}\n"
    "template <class Word, int N> inline void hide_at(char *p, tag<N>) noexcept {\n"
    "  Word w; __builtin_memcpy(&w, p, sizeof w); FENV_HIDE(w); __builtin_memcpy(p, &w, sizeof w);\n"
    "  ::fenv_outline::hide_at<Word>(p + sizeof w, tag<N - 1>());\n"
    "}\n"
    "template <class Word, class T> inline T hide_words(T v) noexcept {\n"
    "  char *p = reinterpret_cast<char *>(__builtin_addressof(v));\n"
    "  ::fenv_outline::hide_at<Word>(p, tag<sizeof v / sizeof(Word)>());\n"
    "  return v;\n"
    "}\n"
    "template <class T> inline T &escape(T &v) noexcept {\n"
    "  T *p = __builtin_addressof(v);\n"
    "  __asm__ __volatile__(\"\" : \"+r\"(p) : : \"memory\");\n"
    "  return *p;\n"
    "}\n"
    "#define FENV_COMMA(condition, Result, Operand, pinned) template <int N, class T> \\\n"
    "  constexpr typename when<(condition), Result>::type operator,(tag<N>, Operand v) noexcept { \\\n"
    "    return static_cast<Result>(__builtin_is_constant_evaluated() ? v : pinned); }\n"
    "#define FENV_ROUTE route<N, T>\n"
    "FENV_COMMA(FENV_ROUTE::by_value, T, T, ::fenv_outline::hide(v))\n"
    "FENV_COMMA(FENV_ROUTE::scalar, T, T &&, ::fenv_outline::hide(v))\n"
    "FENV_COMMA(FENV_ROUTE::words, typename FENV_ROUTE::bare, T &&, alignof(T) < 8\n"
    "           ? ::fenv_outline::hide_words<float>(v) : ::fenv_outline::hide_words<double>(v))\n"
    "FENV_COMMA(FENV_ROUTE::copy, T, T &&, ::fenv_outline::escape(v))\n"
    "FENV_COMMA(FENV_ROUTE::place, T &&, T &&, ::fenv_outline::escape(v))\n"
    "FENV_COMMA(FENV_ROUTE::same, T &&, T &&, v)\n"
    "} }\n"
    "#define FENV_WITH(n, ...) (::fenv_outline::pin<n>(), (__VA_ARGS__))\n"
    "#define FENV_PIN(...) FENV_WITH(1, __VA_ARGS__)\n"
    "#define FENV_PIN_OBJECT(...) FENV_WITH(3, __VA_ARGS__) /* An lvalue stays one. */\n";

/* GCC's own code for rint is right only in the default mode, so the C library's is called. */
static const char RINT[] =
    "#ifndef FENV_RINT /* Is rint, for an argument whose type a template leaves open. */\n"
    "#define FENV_RINT ::fenv_outline::exact_rint\n"
    "extern \"C++\" { namespace fenv_outline {\n"
    "template <class T> typename when<!kind<T>::scalar, decltype(rint(*static_cast<const T *>(nullptr)))>::type\n"
    "exact_rint(const T &x) { return rint(x); }\n"
    "template <class T> typename when<kind<T>::scalar, double>::type exact_rint(T x) { return double(x); }\n"
    "inline long double exact_rint(long double x) { return __builtin_rintl(x); }\n"
    "#ifdef __clang__\n"
    "inline double exact_rint(double x) { return __builtin_rint(x); }\n"
    "inline float exact_rint(float x) { return __builtin_rintf(x); }\n"
    "#else\n"
    "inline double exact_rint(double x) { return FENV_PIN(&__builtin_rint)(x); }\n"
    "inline float exact_rint(float x) { return FENV_PIN(&__builtin_rintf)(x); }\n"
    "#endif\n"
    "} }\n"
    "#endif\n";
/* clang-format on */

void fo_prelude_cxx_pins(const FoEmitter *emitter, FoText *text) {
  g_autofree char *condition = fo_target_strict_condition();
  fo_text_add(text, "%s", PINS);
  if (emitter->config->clang)
    fo_text_add(text, "#if %s\n#define FENV_SCALARS 0\n#else\n#define FENV_SCALARS 1\n#endif\n",
                condition);
  else
    fo_text_add(text, "#define FENV_SCALARS 1\n");
  fo_text_add(text, "/* For templates: a fence if x is a scalar, and a pin if it is an object. */\n"
                    "#define FENV_OPERAND(...) FENV_WITH(FENV_SCALARS, __VA_ARGS__)\n"
                    "#define FENV_PLACE(...) FENV_WITH(FENV_SCALARS + 2, __VA_ARGS__)\n"
                    "#define FENV_VALUE(...) FENV_WITH(FENV_SCALARS + 4, __VA_ARGS__)\n");
}

void fo_prelude_cxx_rint(FoText *text) {
  fo_text_add(text, "%s", RINT);
}
