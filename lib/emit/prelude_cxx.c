/* The definitions that rewritten C++ relies on. They are valid from C++11 on, and the same in every
 * file, so that inline functions which use them have one definition. */
#include "emit/emit.h"

/* A comma that no overload takes is the built-in one, which leaves its operand exactly as it was:
 * void, a bit-field, or a temporary that is built in its final place. */
static const char PINS[] =
    "extern \"C++\" { namespace fenv_outline {\n"
    "enum { HIDES = 1, KEEPS_LVALUES = 2 }; /* What a pin does with a scalar. */\n"
    "template <int> struct tag {};\n"
    "template <int N> constexpr tag<N> pin() noexcept { return tag<N>(); }\n"
    "template <bool, class> struct when {};\n"
    "template <class T> struct when<true, T> { typedef T type; };\n"
    "template <class T, class = T *> struct is_wide { static const bool value = false; };\n"
    "template <class T> struct is_wide<T, typename when<(sizeof(T) > 16), T *>::type> {\n"
    "  static const bool value = !__is_class(T) && !__is_union(T) && __alignof__(T) >= 16;\n"
    "};\n"
    "template <class T> struct kind {\n"
    "  static const bool object = __is_class(T) || __is_union(T), in_memory = is_wide<T>::value,\n"
    "                    scalar = !object && !in_memory, lvalue = false;\n"
    "};\n"
    "template <class T> struct kind<T &> {\n"
    "  static const bool object = false, in_memory = !kind<T>::scalar, scalar = false, lvalue = "
    "true;\n"
    "};\n"
    "template <class T, bool = kind<T>::object> struct is_copied { static const bool value = "
    "false; };\n"
    "template <class T> struct is_copied<T, true> {\n"
    "  static const bool value = __is_trivially_constructible(T, T &&);\n"
    "};\n"
    "template <class T> inline T hide(T v) noexcept { FENV_HIDE(v); return v; }\n"
    "template <class T> inline T &escape(T &v) noexcept {\n"
    "  T *p = __builtin_addressof(v);\n"
    "  __asm__ __volatile__(\"\" : \"+r\"(p) : : \"memory\");\n"
    "  return *p;\n"
    "}\n"
    "template <class T> constexpr T &place(T &v) noexcept {\n"
    "  return __builtin_is_constant_evaluated() ? v : ::fenv_outline::escape(v);\n"
    "}\n"
    "template <class T> constexpr T value(T v) noexcept {\n"
    "  return __builtin_is_constant_evaluated() ? v : ::fenv_outline::hide(v);\n"
    "}\n"
    "template <class T> constexpr typename when<kind<T>::scalar, T>::type\n"
    "operator,(tag<HIDES>, T v) noexcept { return ::fenv_outline::value(v); }\n"
    "template <class T> constexpr typename when<kind<T>::scalar, T>::type\n"
    "operator,(tag<HIDES | KEEPS_LVALUES>, T &&v) noexcept { return ::fenv_outline::value(v); }\n"
    "template <int N, class T>\n"
    "constexpr typename when<is_copied<T>::value, T>::type\n"
    "operator,(tag<N>, T &&v) noexcept { return T(static_cast<T &&>(::fenv_outline::place(v))); }\n"
    "template <int N, class T>\n"
    "constexpr typename when<kind<T>::in_memory || (kind<T>::lvalue && N >= KEEPS_LVALUES), T "
    "&&>::type\n"
    "operator,(tag<N>, T &&v) noexcept {\n"
    "  return static_cast<T &&>(kind<T>::in_memory || (N & HIDES) ? ::fenv_outline::place(v) : "
    "v);\n"
    "}\n"
    "} }\n"
    "#define FENV_WITH(n, ...) (::fenv_outline::pin<n>(), (__VA_ARGS__))\n"
    "#define FENV_PIN(...) FENV_WITH(1, __VA_ARGS__)\n"
    "#define FENV_PIN_OBJECT(...) FENV_WITH(3, __VA_ARGS__) /* Keeps an lvalue one. */\n";

static const char HOLDERS[] =
    "#ifndef FENV_HOLDERS /* Variables that take values into and out of a lambda. */\n"
    "#define FENV_HOLDERS\n"
    "extern \"C++\" { namespace fenv_outline {\n"
    "template <class T, bool = __is_class(T) || __is_union(T)> struct copy {\n"
    "  typedef T type;\n"
    "  static constexpr bool back(T &to, T &from) { return void(to = from), true; }\n"
    "};\n"
    "template <class T> struct copy<T, true> {\n"
    "  typedef T &type;\n"
    "  static constexpr bool back(T &, T &) { return false; }\n"
    "};\n"
    "template <class T> struct copy<T &, false> : copy<T, true> {};\n"
    "template <class T> union result {\n"
    "  char none;\n"
    "  T value;\n"
    "  constexpr result() : none() {}\n"
    "  constexpr result(T v, int) : value(v) {}\n"
    "  static constexpr result of(T v) { return result(v, 0); }\n"
    "  constexpr T get() const { return value; }\n"
    "};\n"
    "template <class T> union result<T &> {\n"
    "  T *value;\n"
    "  static constexpr result of(T &v) { return {__builtin_addressof(v)}; }\n"
    "  constexpr T &get() const { return *value; }\n"
    "};\n"
    "template <class T> union result<T &&> {\n"
    "  T *value;\n"
    "  static constexpr result of(T &&v) { return {__builtin_addressof(v)}; }\n"
    "  constexpr T &&get() const { return static_cast<T &&>(*value); }\n"
    "};\n"
    "} }\n"
    "#endif\n";

void fo_prelude_cxx_pins(const FoEmitter *emitter, FoText *text) {
  g_autofree char *condition = fo_target_strict_condition();
  fo_text_add(text, "%s", PINS);
  if (emitter->target.clang)
    fo_text_add(text, "#if %s\n#define FENV_SCALARS 0\n#else\n#define FENV_SCALARS 1\n#endif\n",
                condition);
  else
    fo_text_add(text, "#define FENV_SCALARS 1\n");
  fo_text_add(text, "/* For templates: a fence if x is a scalar, and a pin if it is an object. */\n"
                    "#define FENV_OPERAND(...) FENV_WITH(FENV_SCALARS, __VA_ARGS__)\n"
                    "#define FENV_PLACE(...) FENV_WITH(FENV_SCALARS + 2, __VA_ARGS__)\n");
}

void fo_prelude_cxx_holders(FoText *text) {
  fo_text_add(text, "%s", HOLDERS);
}
