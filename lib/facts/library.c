/* The table of library and built-in functions. A name stands for its `__builtin_` twin too, and a
 * mathematical one for its versions in other types. */
#include "facts/library.h"
#include "base/base.h"

static const struct {
  FoLibraryRole role;
  const char *names;
} FUNCTIONS[] = {
    {FO_GETS_MODE, "fegetround flt_rounds fpgetround"},
    {FO_GETS_CONTROL, "_mm_getcsr ia32_stmxcsr aarch64_get_fpcr aarch64_get_fpcr64 arm_get_fpscr"},
    {FO_SAVES, "fegetenv fegetmode"},
    {FO_SETS_MODE, "fesetround set_flt_rounds fpsetround set_fpscr_rn setrnd"},
    {FO_SETS_CONTROL, "_mm_setcsr ia32_ldmxcsr aarch64_set_fpcr aarch64_set_fpcr64 arm_set_fpscr "
                      "_controlfp _control87 _controlfp_s setflm"},
    {FO_HOLDS, "feholdexcept"},
    {FO_RESTORES, "fesetenv feupdateenv fesetmode"},
    {FO_CLEARS_FLAGS, "feclearexcept"},
    {FO_TESTS_FLAGS, "fetestexcept fegetexceptflag"},
    {FO_SETS_FLAGS, "feraiseexcept fesetexceptflag fesetexcept"},
    {FO_ENABLES_TRAPS, "feenableexcept"},
    {FO_DISABLES_TRAPS, "fedisableexcept"},
    {FO_EXACT_MATH, "fabs copysign creal cimag conj complex nan nans inf huge_val signbit isnan "
                    "isinf isinf_sign isfinite isnormal fpclassify isfpclass elementwise_abs"},
    {FO_HARDWARE_MATH, "sqrt fma lrint llrint fmin fmax elementwise_sqrt elementwise_fma"},
    {FO_INTEGER_MATH, "rint nearbyint floor ceil trunc round roundeven lround llround"},
    {FO_OTHER_MATH,
     "acos asin atan atan2 cos sin tan sincos acosh asinh atanh cosh sinh tanh exp exp2 exp10 "
     "expm1 frexp ilogb ldexp log log10 log1p log2 logb modf scalb scalbn scalbln cbrt hypot pow "
     "powi erf erfc lgamma tgamma fmod remainder remquo drem nextafter nexttoward fdim j0 j1 jn y0 "
     "y1 yn cabs carg cacos casin catan ccos csin ctan cacosh casinh catanh ccosh csinh ctanh cexp "
     "clog cpow csqrt"},
    {FO_ALLOCATES_STACK, "alloca _alloca alloca_with_align alloca_uninitialized"},
    {FO_RETURNS_TWICE, "setjmp _setjmp sigsetjmp __sigsetjmp getcontext savectx vfork"},
    {FO_READS_FRAME, "frame_address return_address dwarf_cfa apply_args"},
    {FO_STARTS_ARGUMENTS, "va_start c23_va_start ms_va_start va_arg_pack va_arg_pack_len"},
    {FO_FOLDED, "constant_p classify_type object_size is_constant_evaluated"},
};

static const char TYPE_SUFFIXES[] = "f l f16 f32 f64 f128 f32x f64x";
static const char *const TARGET_PREFIXES[] = {"ia32_", "neon_", "altivec_", "vsx_", "elementwise_"};
static const char *const LANE_MOVES[] = {"shuf",   "perm",   "blend",  "extract", "insert",
                                         "vec_",   "select", "movmsk", "load",    "store",
                                         "gather", "undef",  "_lane",  "vld",     "vst"};

static FoLibraryRole find(const char *name, size_t length) {
  for (size_t i = 0; i < G_N_ELEMENTS(FUNCTIONS); i++)
    if (fo_words_hold(FUNCTIONS[i].names, name, length))
      return FUNCTIONS[i].role;
  return FO_UNKNOWN_FUNCTION;
}

static FoLibraryRole target_role(const char *name) {
  bool is_target = false;
  for (size_t i = 0; i < G_N_ELEMENTS(TARGET_PREFIXES); i++)
    is_target |= g_str_has_prefix(name, TARGET_PREFIXES[i]);
  for (size_t i = 0; is_target && i < G_N_ELEMENTS(LANE_MOVES); i++)
    if (strstr(name, LANE_MOVES[i]))
      return FO_EXACT_MATH;
  return is_target ? FO_TARGET_MATH : FO_UNKNOWN_FUNCTION;
}

FoLibraryRole fo_library_role(const char *name) {
  bool is_builtin = g_str_has_prefix(name, "__builtin_");
  if (is_builtin)
    name += strlen("__builtin_");
  else if (g_str_has_prefix(name, "__tg_")) /* From Clang's <tgmath.h>. */
    name += strlen("__tg_");
  size_t length = strlen(name);
  FoLibraryRole role = find(name, length);
  for (size_t cut = 1; !role && cut <= 4 && cut < length; cut++) {
    if (!fo_is_one_of(name + length - cut, TYPE_SUFFIXES))
      continue;
    FoLibraryRole general = find(name, length - cut);
    if (general == FO_EXACT_MATH || fo_role_computes(general))
      role = general;
  }
  return role || !is_builtin ? role : target_role(name);
}
