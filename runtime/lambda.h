/* What a region that becomes a lambda relies on. It is valid from C++11 on, and the same in every
 * file, so that inline functions which use it have one definition. */

#if defined __cplusplus && !defined FENV_HOLDERS /* Variables that take values into and out of a lambda. */
#define FENV_HOLDERS
extern "C++" { namespace fenv_outline {
template <class T, bool = __is_class(T) || __is_union(T)> struct copy {
  typedef T type;
  static constexpr bool back(T &to, T &from) { return void(to = from), true; }
};
template <class T> struct copy<T, true> {
  typedef T &type;
  static constexpr bool back(T &, T &) { return false; }
};
template <class T> struct copy<T &, false> : copy<T, true> {};
#if __cplusplus >= 201402L
#define FENV_CONSTEXPR constexpr
#else
#define FENV_CONSTEXPR
#endif
template <class T> constexpr auto put(T &to, const T &from, int) -> decltype(to = from) {
  return to = from;
}
template <class T> void put(T &to, const T &from, long) {
  __builtin_memcpy(static_cast<void *>(&to), &from, sizeof to);
}
template <class T> union result {
  static_assert(__is_trivially_constructible(T, T &), "a lambda would copy the result");
  char none;
  T value;
  constexpr result() : none() {}
  constexpr result(T v, int) : value(v) {}
  FENV_CONSTEXPR void set(T v) { ::fenv_outline::put(*this, result(v, 0), 0); }
  constexpr T get() const { return value; }
};
template <class T> union result<T &> {
  T *value;
  FENV_CONSTEXPR void set(T &v) { value = __builtin_addressof(v); }
  constexpr T &get() const { return *value; }
};
template <class T> union result<T &&> {
  T *value;
  FENV_CONSTEXPR void set(T &&v) { value = __builtin_addressof(v); }
  constexpr T &&get() const { return static_cast<T &&>(*value); }
};
} }
#endif
