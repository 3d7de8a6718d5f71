/* What C++ needs once FENV_ROUND has been lowered.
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
