/* What code needs once FENV_ROUND has been lowered.
 *
 * A constexpr function may not call fesetround itself, unless it is a template. No constant
 * expression can get through these templates, so none is rounded to nearest by mistake. */

#if defined __cplusplus && !defined FENV_CONSTEXPR_ROUND /* The mode, for constexpr functions. */
#define FENV_CONSTEXPR_ROUND
extern "C++" {
namespace fenv_outline {
template <class = void> constexpr int get_round() {
  return fegetround();
}
template <class = void> constexpr int set_round(int mode) {
  return fesetround(mode);
}
template <class Ty> constexpr Ty then_leave(Ty value, const int &saved) {
  return set_round(saved), value;
}
template <class Ty> constexpr Ty then_enter(Ty value, int &saved, int direction) {
  return saved = get_round(), set_round(direction), value;
}
} // namespace fenv_outline
}
#ifdef FENV_CONSTEXPR_ROUND /* That counts as a use, for -Wunused-macros. */
#endif
#endif

#if defined __cplusplus && \
    !defined FENV_ASSERT_BUILT_IN /* A class's operators would need the dynamic mode. */
#define FENV_ASSERT_BUILT_IN(...) \
  static_assert(!__is_class(__typeof__(__VA_ARGS__)) && !__is_union(__typeof__(__VA_ARGS__)), \
                "FENV_ROUND was applied for built-in types")
#endif

#if defined __cplusplus && !defined FENV_IN_DIRECTION /* Switches within an expression. */
#define FENV_ENTER_DIRECTION(saved, direction) (void)::fenv_outline::then_enter(0, saved, direction)
#define FENV_LEAVE_DIRECTION(saved) (void)::fenv_outline::then_leave(0, saved)
#define FENV_IN_DIRECTION(T, saved, direction, ...) FENV_UNINTERLEAVED( \
  FENV_ENTER_DIRECTION(saved, direction), ::fenv_outline::then_leave((__VA_ARGS__), saved))
#define FENV_IN_DYNAMIC_MODE(T, saved, direction, ...) FENV_UNINTERLEAVED( \
  FENV_LEAVE_DIRECTION(saved), ::fenv_outline::then_enter((__VA_ARGS__), saved, direction))
#ifndef FENV_UNINTERLEAVED
#define FENV_UNINTERLEAVED(first, ...) __extension__({ first; __VA_ARGS__; })
#endif
#endif

#if !defined __cplusplus && !defined FENV_IN_DIRECTION && \
    !defined FENV_OTHER_COMPILER /* Switches within an expression. */
#define FENV_ENTER_DIRECTION(saved, direction) \
  __extension__({ saved = fegetround(); fesetround(direction); })
#define FENV_LEAVE_DIRECTION(saved) __extension__({ fesetround(saved); })
#define FENV_IN_DIRECTION(T, saved, direction, ...) __extension__({ FENV_FENCE_LOCAL \
  (FENV_ENTER_DIRECTION(saved, direction), (__VA_ARGS__)); FENV_LEAVE_DIRECTION(saved); fenv_v; })
#define FENV_IN_DYNAMIC_MODE(T, saved, direction, ...) __extension__({ FENV_FENCE_LOCAL \
  (FENV_LEAVE_DIRECTION(saved), (__VA_ARGS__)); FENV_ENTER_DIRECTION(saved, direction); fenv_v; })
#endif
