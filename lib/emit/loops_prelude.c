/* Defines the macros that vector loops use. */
#include "emit/emit.h"

/* Older compilers lack __builtin_convertvector, or do not keep vectors strict. */
static const char WIDTH[] =
    "#ifndef FENV_VECTOR_SIZE /* In bytes. With 0, only the scalar loops are left. */\n"
    "#if defined __FAST_MATH__ || (defined __clang__ ? __clang_major__ < 16 : __GNUC__ < 9)\n"
    "#define FENV_VECTOR_SIZE 0\n"
    "#elif defined __x86_64__ && defined __SSE2_MATH__ && defined __AVX__\n"
    "#define FENV_VECTOR_SIZE 32\n"
    "#elif (defined __x86_64__ && defined __SSE2_MATH__) || (defined __aarch64__ && defined __ARM_NEON)\n"
    "#define FENV_VECTOR_SIZE 16\n"
    "#else\n"
    "#define FENV_VECTOR_SIZE 0\n"
    "#endif\n"
    "#endif\n";

static const char CHECKS[] =
    "#define FENV_SIZE __UINTPTR_TYPE__\n"
    "#define FENV_TURNS(i, n) \\\n"
    "  (((FENV_SIZE)(n) - (FENV_SIZE)(i)) & (sizeof((n) - (i)) > 4 ? ~(FENV_SIZE)0 : ~0U))\n"
    "#define FENV_NO_WRAP(index, count) (~(unsigned)(index) >= (count))\n"
    "#define FENV_GAP(a, b) ((FENV_SIZE)&(b) - (FENV_SIZE)&(a))\n"
    "#define FENV_IN_ORDER(a, b, lanes) (FENV_GAP(a, b) - 1 >= (lanes) * sizeof(a) - 1)\n"
    "#define FENV_UNTOUCHED(a, b, count) \\\n"
    "  (FENV_GAP(a, b) + sizeof(b) - 1 >= (count) * sizeof(a) + sizeof(b) - 1)\n"
    "#define FENV_APART(a, b, count) (FENV_UNTOUCHED(a, b, count) && FENV_UNTOUCHED(b, a, count))\n";

/* FENV_AT does not compile if the element's type has changed since the rewrite. The cast in
 * FENV_CONVERT makes Clang 19 apply the pragma to the built-in. */
static const char VECTORS[] =
    "#define FENV_VECTOR(T, lanes) __attribute__((__vector_size__((lanes) * sizeof(T)))) T\n"
    "#define FENV_AT(v, x) (&(x) + 0 * sizeof(&(x) - (__typeof__((v)[0]) *)&(x)))\n"
    "#define FENV_READ(V, x) __extension__({ V fenv_l; \\\n"
    "  __builtin_memcpy(&fenv_l, FENV_AT(fenv_l, x), sizeof(V)); fenv_l; })\n"
    "#define FENV_STORE(V, x, value) __extension__({ V fenv_s = (value); \\\n"
    "  (void)__builtin_memcpy(FENV_AT(fenv_s, x), &fenv_s, sizeof(V)); })\n"
    "#define FENV_FILL(V, x) __extension__({ V fenv_f = {0}; int fenv_k = 0; \\\n"
    "  for (; fenv_k < (int)(sizeof(V) / sizeof fenv_f[0]); fenv_k++) fenv_f[fenv_k] = x; fenv_f; })\n"
    "#define FENV_RAMP(V) FENV_FILL(V, fenv_k)\n"
    "#define FENV_SPLAT(V, x) __extension__({ __typeof__((*(V *)0)[0] + 0) fenv_x = (x); FENV_FILL(V, fenv_x); })\n"
    "#define FENV_CONVERT(V, x) ((V)__builtin_convertvector(x, V))\n"
    "#define FENV_BITS(V, x) ((__typeof__(*(V *)0 < *(V *)0))(x))\n"
    "#define FENV_ABS(V, x) ((V)(FENV_BITS(V, x) & ~FENV_BITS(V, __extension__({ V fenv_z = {0}; -fenv_z; }))))\n"
    "#define FENV_UNARY(V, code, place, x) \\\n"
    "  __extension__({ V fenv_a = (x); __asm__ __volatile__(code : place(fenv_a)); fenv_a; })\n"
    "#define FENV_TERNARY(V, code, place, x, y, z) __extension__({ V fenv_a = (z); \\\n"
    "  __asm__ __volatile__(code : \"+\" place(fenv_a) : place(x), place(y)); fenv_a; })\n";

static const char AARCH64[] =
    "#define FENV_NO_TRAPS() __extension__({ __UINT64_TYPE__ fenv_c; \\\n"
    "  __asm__ __volatile__(\"mrs %0, fpcr\" : \"=r\"(fenv_c)); (fenv_c & 0x9f00) == 0; })\n"
    "#define FENV_ANY(V, x) __extension__({ V fenv_m = (V)(x); \\\n"
    "  (FENV_BITS(V, fenv_m)[0] | FENV_BITS(V, fenv_m)[1]) < 0; })\n"
    "#define FENV_ANYF(V, x) __extension__({ V fenv_m = (V)(x); (FENV_BITS(V, fenv_m)[0] | \\\n"
    "  FENV_BITS(V, fenv_m)[1] | FENV_BITS(V, fenv_m)[2] | FENV_BITS(V, fenv_m)[3]) < 0; })\n"
    "#define FENV_SQRT(V, x) FENV_UNARY(V, \"fsqrt %0.2d, %0.2d\", \"+w\", x)\n"
    "#define FENV_SQRTF(V, x) FENV_UNARY(V, \"fsqrt %0.4s, %0.4s\", \"+w\", x)\n"
    "#define FENV_FMA(V, x, y, z) FENV_TERNARY(V, \"fmla %0.2d, %1.2d, %2.2d\", \"w\", x, y, z)\n"
    "#define FENV_FMAF(V, x, y, z) FENV_TERNARY(V, \"fmla %0.4s, %1.4s, %2.4s\", \"w\", x, y, z)\n";

static const char X86[] =
    "#ifdef __AVX__\n"
    "#define FENV_VEX \"v\"\n"
    "#else\n"
    "#define FENV_VEX\n"
    "#endif\n"
    "#define FENV_NO_TRAPS() __extension__({ unsigned fenv_c; \\\n"
    "  __asm__ __volatile__(FENV_VEX \"stmxcsr %0\" : \"=m\"(fenv_c)); (~fenv_c & 0x1f80) == 0; })\n"
    "#define FENV_SIGNS(V, code, x) __extension__({ int fenv_m; \\\n"
    "  __asm__(FENV_VEX code \" {%1, %0|%0, %1}\" : \"=r\"(fenv_m) : \"x\"((V)(x))); fenv_m; })\n"
    "#define FENV_ANY(V, x) FENV_SIGNS(V, \"movmskpd\", x)\n"
    "#define FENV_ANYF(V, x) FENV_SIGNS(V, \"movmskps\", x)\n"
    "#define FENV_SQRT(V, x) FENV_UNARY(V, FENV_VEX \"sqrtpd %0, %0\", \"+x\", x)\n"
    "#define FENV_SQRTF(V, x) FENV_UNARY(V, FENV_VEX \"sqrtps %0, %0\", \"+x\", x)\n"
    "#ifdef __FMA__\n"
    "#define FENV_FMA(V, x, y, z) \\\n"
    "  FENV_TERNARY(V, \"vfmadd231pd {%2, %1, %0|%0, %1, %2}\", \"x\", x, y, z)\n"
    "#define FENV_FMAF(V, x, y, z) \\\n"
    "  FENV_TERNARY(V, \"vfmadd231ps {%2, %1, %0|%0, %1, %2}\", \"x\", x, y, z)\n"
    "#endif\n";

void fo_loops_prelude(const FoEmitter *emitter, FoText *text) {
  fo_text_add(text, "%s#if FENV_VECTOR_SIZE && !defined FENV_VECTOR\n%s%s", WIDTH, CHECKS, VECTORS);
  fo_text_add(text, "#define FENV_LOAD(V, x) %s\n",
              emitter->target.gcc ? "FENV_FENCE(FENV_READ(V, x))" : "FENV_READ(V, x)");
  fo_text_add(text, "#ifdef __aarch64__\n%s#else\n%s#endif\n#endif\n", AARCH64, X86);
}
