/* Defines the macros that vector loops use. They come in groups, of which a file gets only those
 * that the unit has a use for. */
#include "edit/output.h"

/* Older compilers lack __builtin_convertvector, or do not keep vectors strict. */
static const char WIDTH[] =
    "#ifndef FENV_VECTOR_SIZE /* In bytes. With 0, only the scalar loops are left. */\n"
    "#if defined __FAST_MATH__ || defined __RECIPROCAL_MATH__ || \\\n"
    "    (defined __clang__ ? __clang_major__ < 16 : __GNUC__ < 9)\n"
    "#define FENV_VECTOR_SIZE 0\n"
    "#elif defined __x86_64__ && defined __SSE2_MATH__ && defined __AVX__\n"
    "#define FENV_VECTOR_SIZE 32\n"
    "#elif (defined __x86_64__ && defined __SSE2_MATH__) || (defined __aarch64__ && defined "
    "__ARM_NEON)\n"
    "#define FENV_VECTOR_SIZE 16\n"
    "#else\n"
    "#define FENV_VECTOR_SIZE 0\n"
    "#endif\n"
    "#endif\n";

/* FENV_AT does not compile if the element's type has changed since the rewrite. */
static const char CORE[] =
    "#define FENV_VECTOR(T, lanes) __attribute__((__vector_size__((lanes) * sizeof(T)))) T\n"
    "#define FENV_AT(v, x) (&(x) + 0 * sizeof(&(x) - (__typeof__((v)[0]) *)&(x)))\n"
    "#define FENV_READ(V, x) __extension__({ V fenv_l; \\\n"
    "  __builtin_memcpy(&fenv_l, FENV_AT(fenv_l, x), sizeof(V)); fenv_l; })\n"
    "#define FENV_STORE(V, x, value) __extension__({ V fenv_s = (value); \\\n"
    "  (void)__builtin_memcpy(FENV_AT(fenv_s, x), &fenv_s, sizeof(V)); })\n"
    "#define FENV_SIZE __UINTPTR_TYPE__\n"
    "#define FENV_TURNS(i, n) \\\n"
    "  (((FENV_SIZE)(n) - (FENV_SIZE)(i)) & (sizeof((n) - (i)) > 4 ? ~(FENV_SIZE)0 : ~0U))\n"
    "#define FENV_GAP(a, b) ((FENV_SIZE)&(b) - (FENV_SIZE)&(a))\n"
    "#define FENV_IN_ORDER(a, b, lanes) (FENV_GAP(a, b) - 1 >= (lanes) * sizeof(a) - 1)\n"
    "#ifdef __AVX__\n"
    "#define FENV_VEX \"v\"\n"
    "#else\n"
    "#define FENV_VEX\n"
    "#endif\n"
    "#ifdef __aarch64__\n"
    "#define FENV_NO_TRAPS() __extension__({ FENV_SIZE fenv_c; \\\n"
    "  __asm__ __volatile__(\"mrs %x0, fpcr\" : \"=r\"(fenv_c)); (fenv_c & 0x9f00) == 0; })\n"
    "#else\n"
    "#define FENV_NO_TRAPS() __extension__({ unsigned fenv_c; \\\n"
    "  __asm__ __volatile__(FENV_VEX \"stmxcsr %0\" : \"=m\"(fenv_c)); (~fenv_c & 0x1f80) == 0; "
    "})\n"
    "#endif\n";

static const char RANGES[] =
    "#define FENV_UNTOUCHED(a, b, count) \\\n"
    "  (FENV_GAP(a, b) + sizeof(b) - 1 >= (count) * sizeof(a) + sizeof(b) - 1)\n"
    "#define FENV_APART(a, b, count) (FENV_UNTOUCHED(a, b, count) && FENV_UNTOUCHED(b, a, count))\n"
    "#define FENV_NO_WRAP(index, count) (~(unsigned)(index) >= (count))\n";

static const char FILLS[] =
    "#define FENV_FILL(V, x) __extension__({ V fenv_f = {0}; int fenv_k = 0; \\\n"
    "  for (; fenv_k < (int)(sizeof(V) / sizeof fenv_f[0]); fenv_k++) { fenv_f[fenv_k] = x; } "
    "fenv_f; })\n"
    "#define FENV_RAMP(V) FENV_FILL(V, fenv_k)\n"
    "#define FENV_SPLAT(V, x) __extension__({ __typeof__((x) + 0) fenv_x = (x); FENV_FILL(V, "
    "fenv_x); })\n";

/* The cast makes Clang 19 apply the pragma to the built-in. */
static const char CONVERSION[] = "#define FENV_CONVERT(V, x) ((V)__builtin_convertvector(x, V))\n";

static const char MIXING[] = "#if FENV_VECTOR_SIZE >= 32 || defined __clang__\n"
                             "#define FENV_MIXES_WIDTHS\n"
                             "#endif\n";

static const char SIGNS[] =
    "#define FENV_ABS(V, x) __extension__({ V fenv_z = {0}; \\\n"
    "  (V)(FENV_BITS(fenv_z, x) & ~FENV_BITS(fenv_z, -fenv_z)); })\n"
    "#define FENV_BITS(v, x) ((__typeof__((v) < (v)))(x))\n"
    "#define FENV_SELECT(V, test, x, y) __extension__({ V fenv_t = (V)(test); \\\n"
    "  (V)((FENV_BITS(fenv_t, x) & FENV_BITS(fenv_t, fenv_t)) | \\\n"
    "      (FENV_BITS(fenv_t, y) & ~FENV_BITS(fenv_t, fenv_t))); })\n"
    "#ifdef __aarch64__\n"
    "#define FENV_SIGNS(V, x, a, b) __extension__({ V fenv_m = (V)(x); \\\n"
    "  __typeof__(fenv_m < fenv_m) fenv_b = FENV_BITS(fenv_m, fenv_m); \\\n"
    "  (fenv_b[0] | fenv_b[1] | fenv_b[a] | fenv_b[b]) < 0; })\n"
    "#define FENV_ANY(V, x) FENV_SIGNS(V, x, 0, 1)\n"
    "#define FENV_ANYF(V, x) FENV_SIGNS(V, x, 2, 3)\n"
    "#else\n"
    "#define FENV_SIGNS(V, x, code) __extension__({ int fenv_m; \\\n"
    "  __asm__(FENV_VEX code \" {%1, %0|%0, %1}\" : \"=r\"(fenv_m) : \"x\"((V)(x))); fenv_m; })\n"
    "#define FENV_ANY(V, x) FENV_SIGNS(V, x, \"movmskpd\")\n"
    "#define FENV_ANYF(V, x) FENV_SIGNS(V, x, \"movmskps\")\n"
    "#endif\n";

/* The compilers have no built-in for these that is strict in all their versions. */
static const char ROOTS[] =
    "#define FENV_ROOT(V, x, place, code) \\\n"
    "  __extension__({ V fenv_a = (x); __asm__ __volatile__(code : place(fenv_a)); fenv_a; })\n"
    "#ifdef __aarch64__\n"
    "#define FENV_SQRT(V, x) FENV_ROOT(V, x, \"+w\", \"fsqrt %0.2d, %0.2d\")\n"
    "#define FENV_SQRTF(V, x) FENV_ROOT(V, x, \"+w\", \"fsqrt %0.4s, %0.4s\")\n"
    "#else\n"
    "#define FENV_SQRT(V, x) FENV_ROOT(V, x, \"+x\", FENV_VEX \"sqrtpd %0, %0\")\n"
    "#define FENV_SQRTF(V, x) FENV_ROOT(V, x, \"+x\", FENV_VEX \"sqrtps %0, %0\")\n"
    "#endif\n";

static const char FUSIONS[] =
    "#define FENV_FUSE(V, x, y, z, place, code) __extension__({ V fenv_a = (z); \\\n"
    "  __asm__ __volatile__(code : \"+\" place(fenv_a) : place(x), place(y)); fenv_a; })\n"
    "#ifdef __aarch64__\n"
    "#define FENV_FMA(V, x, y, z) FENV_FUSE(V, x, y, z, \"w\", \"fmla %0.2d, %1.2d, %2.2d\")\n"
    "#define FENV_FMAF(V, x, y, z) FENV_FUSE(V, x, y, z, \"w\", \"fmla %0.4s, %1.4s, %2.4s\")\n"
    "#elif defined __FMA__\n"
    "#define FENV_FMA(V, x, y, z) FENV_FUSE(V, x, y, z, \"x\", \"vfmadd231pd {%2, %1, %0|%0, %1, "
    "%2}\")\n"
    "#define FENV_FMAF(V, x, y, z) FENV_FUSE(V, x, y, z, \"x\", \"vfmadd231ps {%2, %1, %0|%0, %1, "
    "%2}\")\n"
    "#endif\n";

/* Each is guarded by its first macro. */
static const struct {
  const char *macros, *text;
} GROUPS[] = {
    {"FENV_VECTOR FENV_IN_ORDER FENV_READ", CORE},
    {"FENV_LOAD", "#define FENV_LOAD(V, x) FENV_FENCE(FENV_READ(V, x))\n"},
    {"FENV_UNTOUCHED FENV_APART FENV_NO_WRAP", RANGES},
    {"FENV_FILL FENV_RAMP FENV_SPLAT", FILLS},
    {"FENV_MIXES_WIDTHS", MIXING},
    {"FENV_CONVERT", CONVERSION},
    {"FENV_ABS FENV_SELECT FENV_ANY", SIGNS},
    {"FENV_ROOT FENV_SQRT FENV_SQRTF", ROOTS},
    {"FENV_FUSE FENV_FMA FENV_FMAF", FUSIONS},
};

const char *fo_loops_macro(FoOutput *output, const char *name) {
  for (size_t i = 0; i < G_N_ELEMENTS(GROUPS); i++)
    if (fo_is_one_of(name, GROUPS[i].macros))
      g_hash_table_add(output->emitter->names, (char *)GROUPS[i].macros);
  return name;
}

void fo_loops_prelude(const FoEmitter *emitter, FoText *text) {
  fo_text_add(text, "%s", WIDTH);
  for (size_t i = 0; i < G_N_ELEMENTS(GROUPS); i++)
    if (g_hash_table_contains(emitter->names, GROUPS[i].macros))
      fo_text_add(text, "#ifndef %.*s\n%s#endif\n", (int)strcspn(GROUPS[i].macros, " "),
                  GROUPS[i].macros, GROUPS[i].text);
}
