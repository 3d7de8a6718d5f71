/* What vector loops are written with. It builds on fence.h. */

#ifndef FENV_VECTOR_SIZE /* In bytes. With 0, only the scalar loops are left. */
#if defined __FAST_MATH__ || defined __RECIPROCAL_MATH__ || \
    (defined __clang__ ? __clang_major__ < 16 : __GNUC__ < 9)
#define FENV_VECTOR_SIZE 0
#elif defined __x86_64__ && defined __SSE2_MATH__ && defined __AVX__
#define FENV_VECTOR_SIZE 32
#elif (defined __x86_64__ && defined __SSE2_MATH__) || (defined __aarch64__ && defined __ARM_NEON)
#define FENV_VECTOR_SIZE 16
#else
#define FENV_VECTOR_SIZE 0
#endif
#endif

#ifndef FENV_VECTOR
#define FENV_VECTOR(T, lanes) __attribute__((__vector_size__((lanes) * sizeof(T)))) T
#define FENV_AT(v, x) (&(x) + 0 * sizeof(&(x) - (__typeof__((v)[0]) *)&(x)))
#define FENV_READ(V, x) __extension__({ V fenv_l; \
  __builtin_memcpy(&fenv_l, FENV_AT(fenv_l, x), sizeof(V)); fenv_l; })
#define FENV_STORE(V, x, value) __extension__({ V fenv_s = (value); \
  (void)__builtin_memcpy(FENV_AT(fenv_s, x), &fenv_s, sizeof(V)); })
#define FENV_SIZE __UINTPTR_TYPE__
#define FENV_TURNS(i, n) \
  (((FENV_SIZE)(n) - (FENV_SIZE)(i)) & (sizeof((n) - (i)) > 4 ? ~(FENV_SIZE)0 : ~0U))
#define FENV_GAP(a, b) ((FENV_SIZE)&(b) - (FENV_SIZE)&(a))
#define FENV_IN_ORDER(a, b, lanes) (FENV_GAP(a, b) - 1 >= (lanes) * sizeof(a) - 1)
#ifdef __AVX__
#define FENV_VEX "v"
#else
#define FENV_VEX
#endif
#ifdef __aarch64__
#define FENV_NO_TRAPS() __extension__({ FENV_SIZE fenv_c; \
  __asm__ __volatile__("mrs %x0, fpcr" : "=r"(fenv_c)); (fenv_c & 0x9f00) == 0; })
#else
#define FENV_NO_TRAPS() __extension__({ unsigned fenv_c; \
  __asm__ __volatile__(FENV_VEX "stmxcsr %0" : "=m"(fenv_c)); (~fenv_c & 0x1f80) == 0; })
#endif
#endif

#ifndef FENV_LOAD
#define FENV_LOAD(V, x) FENV_FENCE(FENV_READ(V, x))
#endif

#ifndef FENV_UNTOUCHED
#define FENV_UNTOUCHED(a, b, count) \
  (FENV_GAP(a, b) + sizeof(b) - 1 >= (count) * sizeof(a) + sizeof(b) - 1)
#define FENV_APART(a, b, count) (FENV_UNTOUCHED(a, b, count) && FENV_UNTOUCHED(b, a, count))
#define FENV_NO_WRAP(index, count) (~(unsigned)(index) >= (count))
#endif

#ifndef FENV_FILL
#define FENV_FILL(V, x) __extension__({ V fenv_f = {0}; int fenv_k = 0; \
  for (; fenv_k < (int)(sizeof(V) / sizeof fenv_f[0]); fenv_k++) { fenv_f[fenv_k] = x; } fenv_f; })
#define FENV_RAMP(V) FENV_FILL(V, fenv_k)
#define FENV_SPLAT(V, x) __extension__({ __typeof__((x) + 0) fenv_x = (x); FENV_FILL(V, fenv_x); })
#endif

#ifndef FENV_MIXES_WIDTHS
#if FENV_VECTOR_SIZE >= 32 || defined __clang__
#define FENV_MIXES_WIDTHS
#endif
#endif

#ifndef FENV_CONVERT
#define FENV_CONVERT(V, x) ((V)__builtin_convertvector(x, V))
#endif

#ifndef FENV_ABS
#define FENV_ABS(V, x) __extension__({ V fenv_z = {0}; \
  (V)(FENV_BITS(fenv_z, x) & ~FENV_BITS(fenv_z, -fenv_z)); })
#define FENV_BITS(v, x) ((__typeof__((v) < (v)))(x))
#define FENV_SELECT(V, test, x, y) __extension__({ V fenv_t = (V)(test); \
  (V)((FENV_BITS(fenv_t, x) & FENV_BITS(fenv_t, fenv_t)) | \
      (FENV_BITS(fenv_t, y) & ~FENV_BITS(fenv_t, fenv_t))); })
#ifdef __aarch64__
#define FENV_SIGNS(V, x, a, b) __extension__({ V fenv_m = (V)(x); \
  __typeof__(fenv_m < fenv_m) fenv_b = FENV_BITS(fenv_m, fenv_m); \
  (fenv_b[0] | fenv_b[1] | fenv_b[a] | fenv_b[b]) < 0; })
#define FENV_ANY(V, x) FENV_SIGNS(V, x, 0, 1)
#define FENV_ANYF(V, x) FENV_SIGNS(V, x, 2, 3)
#else
#define FENV_SIGNS(V, x, code) __extension__({ int fenv_m; \
  __asm__(FENV_VEX code " {%1, %0|%0, %1}" : "=r"(fenv_m) : "x"((V)(x))); fenv_m; })
#define FENV_ANY(V, x) FENV_SIGNS(V, x, "movmskpd")
#define FENV_ANYF(V, x) FENV_SIGNS(V, x, "movmskps")
#endif
#endif

#ifndef FENV_ROOT
#define FENV_ROOT(V, x, place, code) \
  __extension__({ V fenv_a = (x); __asm__ __volatile__(code : place(fenv_a)); fenv_a; })
#ifdef __aarch64__
#define FENV_SQRT(V, x) FENV_ROOT(V, x, "+w", "fsqrt %0.2d, %0.2d")
#define FENV_SQRTF(V, x) FENV_ROOT(V, x, "+w", "fsqrt %0.4s, %0.4s")
#else
#define FENV_SQRT(V, x) FENV_ROOT(V, x, "+x", FENV_VEX "sqrtpd %0, %0")
#define FENV_SQRTF(V, x) FENV_ROOT(V, x, "+x", FENV_VEX "sqrtps %0, %0")
#endif
#endif

#ifndef FENV_FUSE
#define FENV_FUSE(V, x, y, z, place, code) __extension__({ V fenv_a = (z); \
  __asm__ __volatile__(code : "+" place(fenv_a) : place(x), place(y)); fenv_a; })
#ifdef __aarch64__
#define FENV_FMA(V, x, y, z) FENV_FUSE(V, x, y, z, "w", "fmla %0.2d, %1.2d, %2.2d")
#define FENV_FMAF(V, x, y, z) FENV_FUSE(V, x, y, z, "w", "fmla %0.4s, %1.4s, %2.4s")
#elif defined __FMA__
#define FENV_FMA(V, x, y, z) FENV_FUSE(V, x, y, z, "x", "vfmadd231pd {%2, %1, %0|%0, %1, %2}")
#define FENV_FMAF(V, x, y, z) FENV_FUSE(V, x, y, z, "x", "vfmadd231ps {%2, %1, %0|%0, %1, %2}")
#endif
#endif
