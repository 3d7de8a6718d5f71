/* The table of library and built-in functions. A name stands for its `__builtin_` twin too, and a
 * mathematical one for its versions in other types. */
#include "facts/library.h"
#include "base/base.h"

typedef struct {
  FoLibraryRole role;
  FoLibraryTraits traits;
  const char *names;
} Row;

static const Row FUNCTIONS[] = {
    {FO_GETS_MODE, 0, "fegetround flt_rounds fpgetround"},
    {FO_GETS_CONTROL, 0,
     "_mm_getcsr ia32_stmxcsr aarch64_get_fpcr aarch64_get_fpcr64 arm_get_fpscr "
     "arm_rsr arm_rsr64 mffs mffsl readflm loongarch_movfcsr2gr s390_efpc mips_get_fcsr "
     "aarch64_get_fpsr aarch64_get_fpsr64 riscv_frflags"},
    {FO_SAVES, 0, "fegetenv fegetmode"},
    {FO_SETS_MODE, 0, "fesetround set_flt_rounds fpsetround set_fpscr_rn setrnd"},
    {FO_SETS_CONTROL, 0,
     "_mm_setcsr ia32_ldmxcsr aarch64_set_fpcr aarch64_set_fpcr64 arm_set_fpscr "
     "_controlfp _control87 _controlfp_s setflm"},
    {FO_ALTERS_CONTROL, 0,
     "_fxrstor _fxrstor64 _xrstor _xrstor64 arm_wsr arm_wsr64 mtfsf mtfsb0 mtfsb1 ppc_mtfsf "
     "ppc_mtfsfi ppc_mtfsb0 ppc_mtfsb1 "
     "ppc_set_fpscr_rn ppc_mffscrn loongarch_movgr2fcsr s390_sfpc mips_set_fcsr "
     "aarch64_set_fpsr aarch64_set_fpsr64 riscv_fsflags"},
    {FO_HOLDS, 0, "feholdexcept"},
    {FO_RESTORES, 0, "fesetenv"},
    {FO_RESTORES_MODES, 0, "fesetmode"},
    {FO_UPDATES_ENVIRONMENT, 0, "feupdateenv"},
    {FO_CLEARS_FLAGS, FO_IGNORES_MODE, "feclearexcept"},
    {FO_TESTS_FLAGS, FO_IGNORES_MODE, "fetestexcept fegetexceptflag"},
    {FO_SETS_FLAGS, 0, "feraiseexcept fesetexceptflag fesetexcept"},
    {FO_ENABLES_TRAPS, 0, "feenableexcept"},
    {FO_DISABLES_TRAPS, 0, "fedisableexcept"},

    {FO_EXACT_MATH, FO_IGNORES_MODE, "fabs"},
    {FO_EXACT_MATH, FO_IGNORES_MODE,
     "copysign creal cimag conj complex nan nans inf huge_val signbit isnan "
     "isinf isinf_sign isfinite isnormal fpclassify isfpclass elementwise_abs"},
    {FO_HARDWARE_MATH, FO_TAKES_DIRECTION, "sqrt"},
    {FO_HARDWARE_MATH, FO_TAKES_DIRECTION, "fma"},
    {FO_HARDWARE_MATH, FO_TAKES_DIRECTION, "lrint llrint"},
    {FO_HARDWARE_MATH, FO_IGNORES_MODE,
     "fmin fmax isgreater isgreaterequal isless islessequal islessgreater isunordered"},
    {FO_HARDWARE_MATH, 0, "elementwise_sqrt elementwise_fma"},
    {FO_INTEGER_MATH, FO_TAKES_DIRECTION | FO_NEEDS_SSE4, "rint"},
    {FO_INTEGER_MATH, FO_TAKES_DIRECTION, "nearbyint"},
    {FO_INTEGER_MATH, FO_IGNORES_MODE | FO_NEEDS_SSE4, "floor ceil trunc"},
    {FO_INTEGER_MATH, FO_IGNORES_MODE, "round roundeven lround llround"},
    {FO_OTHER_MATH, FO_TAKES_DIRECTION,
     "acos acospi asin asinpi atan atan2 atan2pi atanpi cos cospi sin sinpi tan tanpi acosh asinh "
     "atanh cosh sinh tanh exp exp10 exp10m1 exp2 exp2m1 expm1 log log10 log10p1 log1p log2 log2p1 "
     "logp1 scalbn scalbln ldexp cbrt compoundn hypot pow pown powr rootn rsqrt erf erfc lgamma "
     "tgamma fdim fadd dadd fsub dsub fmul dmul fdiv ddiv ffma dfma fsqrt dsqrt"},
    {FO_OTHER_MATH, FO_IGNORES_MODE,
     "fmod remainder remquo frexp modf logb ilogb llogb nextafter nexttoward nextup nextdown "
     "fmaximum fminimum fmaximum_mag fminimum_mag fmaximum_num fminimum_num fmaximum_mag_num "
     "fminimum_mag_num fmaxmag fminmag fromfp ufromfp fromfpx ufromfpx iseqsig"},
    {FO_OTHER_MATH, 0,
     "sincos scalb powi drem j0 j1 jn y0 y1 yn cabs carg cacos casin catan ccos csin ctan cacosh "
     "casinh catanh ccosh csinh ctanh cexp clog cpow csqrt"},

    {FO_ALLOCATES_STACK, FO_IGNORES_MODE, "alloca _alloca alloca_with_align alloca_uninitialized"},
    {FO_RETURNS_TWICE, 0, "setjmp _setjmp sigsetjmp __sigsetjmp getcontext savectx vfork"},
    {FO_READS_FRAME, 0, "frame_address return_address dwarf_cfa apply_args"},
    {FO_STARTS_ARGUMENTS, FO_IGNORES_MODE,
     "va_start c23_va_start ms_va_start va_arg_pack va_arg_pack_len"},
    {FO_FOLDED, FO_IGNORES_MODE, "constant_p classify_type object_size is_constant_evaluated"},

    {FO_UNKNOWN_FUNCTION, FO_TAKES_DIRECTION,
     "atof strtod strtof strtold strfromd strfromf strfroml wcstod wcstof wcstold vprintf vfprintf "
     "vsprintf vsnprintf vwprintf vfwprintf vswprintf scanf fscanf sscanf vscanf vfscanf vsscanf "
     "wscanf fwscanf swscanf vwscanf vfwscanf vswscanf"},
    {FO_UNKNOWN_FUNCTION, FO_TAKES_DIRECTION | FO_PRINTS_ARGUMENTS,
     "printf fprintf sprintf snprintf wprintf fwprintf swprintf"},
    {FO_UNKNOWN_FUNCTION, FO_IGNORES_MODE, "abs"},
    {FO_UNKNOWN_FUNCTION, FO_IGNORES_MODE,
     "labs llabs min max clamp memcpy memmove memset memcmp memchr strlen strcmp strncmp strcpy "
     "strchr puts "
     "putchar fputs fputc malloc calloc realloc free __errno_location __assert_fail expect "
     "unreachable assume assume_aligned prefetch addressof move forward launder va_end va_copy "
     "clz clzl clzll ctz ctzl ctzll popcount popcountl popcountll"},
};

static const char TYPE_SUFFIXES[] = "f l f16 f32 f64 f128 f32x f64x";
static const char *const TARGET_PREFIXES[] = {"ia32_", "neon_",        "altivec_",
                                              "vsx_",  "elementwise_", "shuffle"};
static const char *const LANE_MOVES[] = {"shuf",   "perm",   "blend",  "extract", "insert",
                                         "vec_",   "select", "movmsk", "load",    "store",
                                         "gather", "undef",  "_lane",  "vld",     "vst"};

static const Row *find(const char *name, size_t length) {
  for (size_t i = 0; i < G_N_ELEMENTS(FUNCTIONS); i++)
    if (fo_words_hold(FUNCTIONS[i].names, name, length))
      return &FUNCTIONS[i];
  return NULL;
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

static const char *after(const char *prefix, const char *name) {
  return g_str_has_prefix(name, prefix) ? name + strlen(prefix) : name;
}

/* The name that the table has for another spelling of the function: `sqrt` for Clang's __tg_sqrt,
 * `printf` for glibc's __printf_chk, `strtof` for strtof64, and `faddf64` for f32addf64. */
static char *listed_name(const char *name) {
  name = after("__tg_", after("__builtin_", name));
  if (g_str_has_suffix(name, "_chk"))
    return g_strndup(after("__", name), strlen(after("__", name)) - strlen("_chk"));
  if (name[0] == 'f' && g_ascii_isdigit(name[1]))
    return g_strconcat("f", name + 1 + strspn(name + 1, "0123456789x"), NULL);
  size_t stem = strcspn(name, "0123456789");
  bool converts = fo_words_hold("strtof strfromf wcstof", name, stem) &&
                  fo_is_one_of(name + stem - 1, TYPE_SUFFIXES);
  return converts ? g_strndup(name, stem) : g_strdup(name);
}

/* Cuts the name down to its family's. */
static const Row *find_family(char *name) {
  static const Row UNKNOWN;
  size_t length = strlen(name);
  const Row *row = find(name, length);
  for (size_t cut = 1; !row && cut <= strlen("f128") && cut < length; cut++) {
    const Row *family =
        fo_is_one_of(name + length - cut, TYPE_SUFFIXES) ? find(name, length - cut) : NULL;
    if (family && (family->role == FO_EXACT_MATH || fo_role_computes(family->role))) {
      row = family;
      name[length - cut] = '\0';
    }
  }
  return row ?: &UNKNOWN;
}

static const Row *row_of(const char *spelling) {
  g_autofree char *name = listed_name(spelling);
  return find_family(name);
}

const char *fo_library_family(FoArena *arena, const char *name) {
  char *family = fo_arena_own(arena, listed_name(name), g_free);
  find_family(family);
  return family;
}

FoLibraryRole fo_library_role(const char *name) {
  FoLibraryRole role = row_of(name)->role;
  const char *builtin = after("__builtin_", name);
  return role || builtin == name ? role : target_role(builtin);
}

FoLibraryTraits fo_library_traits(const char *name) {
  return row_of(name)->traits;
}
