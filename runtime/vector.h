/* What vector loops are written with, in C89 and C++11 with GNU extensions. `V` is a vector type.
 * A macro that declares a variable is never given an argument that holds the same macro. */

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

#ifndef FENV_VEC /* Vectors, and how many iterations a loop has left. */
#define FENV_VEC(T, n) __attribute__((__vector_size__((n) * sizeof(T)))) T
#define FENV_VEC_READ(V, x) \
  __extension__({ V fenv_l; __builtin_memcpy(&fenv_l, &(x), sizeof(V)); fenv_l; })
#define FENV_VEC_STORE(V, x, value) \
  __extension__({ V fenv_s = (value); (void)__builtin_memcpy(&(x), &fenv_s, sizeof(V)); })
#define FENV_COUNT __UINTPTR_TYPE__
#define FENV_DISTANCE(i, n) \
  (((FENV_COUNT)(n) - (FENV_COUNT)(i)) & (sizeof((n) - (i)) > 4 ? ~(FENV_COUNT)0 : ~0U))
#define FENV_BYTES(a, b) ((FENV_COUNT)&(b) - (FENV_COUNT)&(a))
#endif

#ifndef FENV_TRAPS_OFF /* With a trap on, a handler could tell a vector loop from a scalar one. */
#ifdef __AVX__
#define FENV_VEC_PREFIX "v"
#else
#define FENV_VEC_PREFIX
#endif
#ifdef __aarch64__
#define FENV_TRAPS_OFF() __extension__({ __UINTPTR_TYPE__ fenv_c; \
  __asm__ __volatile__("mrs %x0, fpcr" : "=r"(fenv_c)); (fenv_c & 0x9f00) == 0; })
#else
#define FENV_TRAPS_OFF() __extension__({ unsigned fenv_c; \
  __asm__ __volatile__(FENV_VEC_PREFIX "stmxcsr %0" : "=m"(fenv_c)); (~fenv_c & 0x1f80) == 0; })
#endif
#endif

#ifndef FENV_FORWARDS /* No load of n elements at a needs or straddles recent stores at b. */
#define FENV_FORWARDS(a, b, n, count) (FENV_BYTES(a, b) - 1 >= 16 * (n) * sizeof(a) - 1 || \
  FENV_BYTES(a, b) % ((n) * sizeof(a)) == 0 || FENV_BYTES(a, b) >= (count) * sizeof(a))
#endif

#ifndef FENV_APART /* Whether n steps of s bytes from a keep clear of n of t from b. */
#define FENV_SPAN(x, s, n) ((s) ? (n) * (FENV_COUNT)((s) < 0 ? -(s) : (s)) : sizeof(x))
#define FENV_START(x, s, n) ((FENV_COUNT)&(x) - ((s) < 0 ? FENV_SPAN(x, s, (n) - 1) : 0))
#define FENV_CLEAR_OF(p, size, b, t, n) \
  (FENV_START(b, t, n) - (p) >= (size) && (p) - FENV_START(b, t, n) >= FENV_SPAN(b, t, n))
#define FENV_APART(a, s, b, t, n) FENV_CLEAR_OF(FENV_START(a, s, n), FENV_SPAN(a, s, n), b, t, n)
#endif

#ifndef FENV_SWEEPS_APART /* Likewise, wherever a is between the address `from` and itself. */
#define FENV_ABOVE(p, q) ((FENV_COUNT)(p) > (FENV_COUNT)(q) ? (FENV_COUNT)(p) - (FENV_COUNT)(q) : 0)
#define FENV_SWEEPS_APART(from, a, s, b, t, n) \
  FENV_CLEAR_OF(FENV_START(a, s, n) - FENV_ABOVE(&(a), from), \
                FENV_SPAN(a, s, n) + FENV_ABOVE(&(a), from) + FENV_ABOVE(from, &(a)), b, t, n)
#endif

#ifndef FENV_CAN_FALL /* A 32-bit subscript does not wrap around, whether it is signed or not. */
#define FENV_CAN_FALL(index, count) (((unsigned)(index) & 0x7fffffffU) >= (count) - 1)
#define FENV_CAN_RISE(index, count) FENV_CAN_FALL(~(unsigned)(index), count)
#endif

#ifndef FENV_IS_SMALL /* A wide integer is not negative, and an int can hold it. */
#define FENV_IS_SMALL(index) ((index) >> 31 == 0)
#endif

#ifndef FENV_PART /* The number of type T that lies n of them after the start of x. */
#ifdef __cplusplus
#define FENV_PART(T, x, n) (((T *)(FENV_COUNT)__builtin_addressof(x))[n])
#else
#define FENV_PART(T, x, n) (((T *)(FENV_COUNT)&(x))[n])
#endif
#endif

#ifndef FENV_HAS_TYPE /* Whether an expression or a type is still what the vector loop is for. */
#ifdef __cplusplus
#define FENV_HAS_TYPE(T, ...) __is_same_as(const T *, const __typeof__(__VA_ARGS__) *)
#else
#define FENV_HAS_TYPE(T, x) \
  (__extension__ __builtin_types_compatible_p(const T *, const __typeof__(x) *))
#endif
#endif

#ifndef FENV_IS_VARIABLE /* Likewise, and that the name has not become a reference. */
#ifdef __cplusplus
#define FENV_IS_VARIABLE(T, x) __is_same_as(const T, const decltype(x))
#else
#define FENV_IS_VARIABLE FENV_HAS_TYPE
#endif
#endif

#ifndef FENV_IS_CONSTANT /* Whether a macro is still a constant, and one operand. */
#ifdef __cplusplus
#define FENV_IS_CONSTANT(x) __extension__({ const bool fenv_k = __builtin_constant_p(x); \
  sizeof(char[1 + fenv_k]) == sizeof((short)x); })
#else
#define FENV_IS_CONSTANT(x) \
  (__builtin_choose_expr(__builtin_constant_p(x), 2, 0) == sizeof((short)x))
#endif
#endif

#ifndef FENV_VEC_FILL /* 0, 1, 2...; and x in every lane. */
#define FENV_VEC_FILL(V, x) __extension__({ V fenv_f = {0}; int fenv_k = 0; \
  for (; fenv_k < (int)(sizeof(V) / sizeof fenv_f[0]); fenv_k++) { fenv_f[fenv_k] = x; } fenv_f; })
#define FENV_VEC_RAMP(V) FENV_VEC_FILL(V, (unsigned char)fenv_k)
#define FENV_VEC_SPLAT(V, x) __extension__({ const __typeof__(((V){0})[0]) fenv_x = (x); \
  __typeof__(((V){0} < (V){1})[0]) fenv_i; __builtin_memcpy(&fenv_i, &fenv_x, sizeof fenv_x); \
  (V)(FENV_VEC_BITS(V, (V){0}) + fenv_i); })
#endif

#ifndef FENV_VEC_CONVERT /* The cast makes Clang 19 apply the pragma to the built-in. */
#define FENV_VEC_CONVERT(V, x) ((V)__builtin_convertvector(x, V))
#endif

#ifndef FENV_VEC_WIDEN /* Likewise, by the one instruction that GCC 12 does not find. */
#if defined __AVX2__ && !defined __is_identifier && __GNUC__ < 16
#define FENV_VEC_WIDEN(V, x, code) __extension__({ V fenv_r; \
  if (sizeof(V) < 16) fenv_r = FENV_VEC_CONVERT(V, x); \
  else __asm__ __volatile__("v" code " {%1, %0|%0, %1}" : "=x"(fenv_r) : "xm"(x)); \
  fenv_r; })
#define FENV_VEC_WIDEN_UNSIGNED(V, x, code) \
  (FENV_VEC_WIDEN(V, (x) ^ 0x80000000U, code) + 2147483648.0)
#else
#define FENV_VEC_WIDEN(V, x, code) FENV_VEC_CONVERT(V, x)
#define FENV_VEC_WIDEN_UNSIGNED FENV_VEC_WIDEN
#endif
#endif

#ifndef FENV_VEC_BITS /* These only move bits. */
#define FENV_VEC_BITS(V, x) (__extension__(__typeof__((V){0} < (V){1}))(x))
#define FENV_VEC_ABS(V, x) ((V)(FENV_VEC_BITS(V, x) & ~FENV_VEC_BITS(V, -(V){0})))
#define FENV_VEC_SELECT(V, test, x, y) ((V)((FENV_VEC_BITS(V, x) & FENV_VEC_BITS(V, test)) | \
  (FENV_VEC_BITS(V, y) & ~FENV_VEC_BITS(V, test))))
#endif

#ifndef FENV_VEC_WHERE /* x in the lanes that are set in the mask, and zero in the others. */
#define FENV_VEC_WHERE(V, mask, x) ((V)(FENV_VEC_BITS(V, mask) & FENV_VEC_BITS(V, x)))
#define FENV_VEC_NOT(V, mask) ((V)~FENV_VEC_BITS(V, mask))
#endif

#ifndef FENV_VEC_ANY /* Whether any lane has its sign bit set. */
#ifdef __aarch64__
#define FENV_VEC_SIGNS(x, T, a, b) __extension__({ typedef FENV_VEC(T, 16 / sizeof(T)) fenv_type; \
  const fenv_type fenv_b = (fenv_type)(x); (fenv_b[0] | fenv_b[1] | fenv_b[a] | fenv_b[b]) < 0; })
#define FENV_VEC_ANY(x) FENV_VEC_SIGNS(x, __INT64_TYPE__, 0, 1)
#define FENV_VEC_ANYF(x) FENV_VEC_SIGNS(x, int, 2, 3)
#else
#define FENV_VEC_SIGNS(x, code) __extension__({ int fenv_m; \
  __asm__(FENV_VEC_PREFIX code " {%1, %0|%0, %1}" : "=r"(fenv_m) : "x"(x)); fenv_m; })
#define FENV_VEC_ANY(x) FENV_VEC_SIGNS(x, "movmskpd")
#define FENV_VEC_ANYF(x) FENV_VEC_SIGNS(x, "movmskps")
#endif
#endif

#ifndef FENV_VEC_ROOT /* The compilers have no built-in that is strict in all their versions. */
#define FENV_VEC_ROOT(V, x, place, code) \
  __extension__({ V fenv_r = (x); __asm__ __volatile__(code : place(fenv_r)); fenv_r; })
#ifdef __aarch64__
#define FENV_VEC_SQRT(V, x) FENV_VEC_ROOT(V, x, "+w", "fsqrt %0.2d, %0.2d")
#define FENV_VEC_SQRTF(V, x) FENV_VEC_ROOT(V, x, "+w", "fsqrt %0.4s, %0.4s")
#else
#define FENV_VEC_SQRT(V, x) FENV_VEC_ROOT(V, x, "+x", FENV_VEC_PREFIX "sqrtpd %0, %0")
#define FENV_VEC_SQRTF(V, x) FENV_VEC_ROOT(V, x, "+x", FENV_VEC_PREFIX "sqrtps %0, %0")
#endif
#endif

#ifndef FENV_VEC_FUSE /* x * y + z with one rounding, where the processor has that. */
#define FENV_VEC_FUSE(V, x, y, z, place, code) __extension__({ V fenv_a = (z); \
  __asm__ __volatile__(code : "+" place(fenv_a) : place(x), place(y)); fenv_a; })
#ifdef __aarch64__
#define FENV_VEC_FMA(V, x, y, z) FENV_VEC_FUSE(V, x, y, z, "w", "fmla %0.2d, %1.2d, %2.2d")
#define FENV_VEC_FMAF(V, x, y, z) FENV_VEC_FUSE(V, x, y, z, "w", "fmla %0.4s, %1.4s, %2.4s")
#elif defined __FMA__
#define FENV_VEC_FMA(V, x, y, z) \
  FENV_VEC_FUSE(V, x, y, z, "x", "vfmadd231pd {%2, %1, %0|%0, %1, %2}")
#define FENV_VEC_FMAF(V, x, y, z) \
  FENV_VEC_FUSE(V, x, y, z, "x", "vfmadd231ps {%2, %1, %0|%0, %1, %2}")
#endif
#endif
