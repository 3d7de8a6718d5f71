/* What the fast paths of scalar code are written with, in C89 and C++11 with GNU extensions. */

#ifndef FENV_FAST_PATHS /* With 0, only the code as it was written is left. */
#if !(defined __OPTIMIZE__ || defined FENV_AT_ANY_LEVEL) || defined __FAST_MATH__ || \
    defined __RECIPROCAL_MATH__
#define FENV_FAST_PATHS 0
#elif (defined __x86_64__ && defined __SSE2_MATH__) || (defined __AARCH64EL__ && defined __ARM_FP)
#define FENV_FAST_PATHS 2 /* There is arithmetic that needs no change of mode, too. */
#elif __FLT_EVAL_METHOD__ == 0 && (defined __riscv_flen || defined __ARM_FP)
#define FENV_FAST_PATHS 1
#else
#define FENV_FAST_PATHS 0
#endif
#endif

#ifndef FENV_SWITCHES_UNSEEN /* No trap is on, and setting the present mode would change nothing. \
                              */
#if defined __x86_64__       /* Subnormal operands count as zero only if such results do too. */
#define FENV_SWITCHES_UNSEEN() __extension__({ unsigned fenv_c; unsigned short fenv_w; \
  __asm__ __volatile__(FENV_VEC_PREFIX "stmxcsr %0\n\tfnstcw %1" : "=m"(fenv_c), "=m"(fenv_w)); \
  __builtin_expect(((fenv_c & 0x7fc0U & ~(fenv_c >> 9 & 0x40)) | (fenv_w & 0x3fU)) == \
                   ((fenv_w & 0xc00U) << 3 | 0x1fbf), 1); })
#elif defined __aarch64__
#define FENV_SWITCHES_UNSEEN() FENV_TRAPS_OFF()
#elif defined __arm__
#define FENV_SWITCHES_UNSEEN() __extension__({ unsigned fenv_c; \
  __asm__ __volatile__("vmrs %0, fpscr" : "=r"(fenv_c)); (fenv_c & 0x9f00) == 0; })
#else
#define FENV_SWITCHES_UNSEEN() 1
#endif
#endif

#ifndef FENV_MODE_UNSEEN /* Likewise, for code that would trap where the original does. */
#if defined __x86_64__ && defined __SSE4_1__ /* Rounding +-0.75 is quicker than stmxcsr. */
#define FENV_MODE_UNSEEN() __extension__({ unsigned fenv_c; unsigned short fenv_w; \
  typedef double fenv_type __attribute__((__vector_size__(16))); \
  fenv_type fenv_p = {0.75, -0.75}; const fenv_type fenv_z = {0, 0}; \
  __asm__ __volatile__(FENV_VEC_PREFIX "roundpd {$12, %0, %0|%0, %0, 12}\n\tfnstcw %1" \
                       : "+x"(fenv_p), "=m"(fenv_w)); \
  FENV_DO_AS(fenv_p, fenv_p, fenv_z, "cmpeqpd"); \
  __asm__(FENV_VEC_PREFIX "movmskpd {%1, %0|%0, %1}" : "=r"(fenv_c) : "x"(fenv_p)); \
  __builtin_expect((fenv_w & 0xc3fU) == (fenv_c << 10 | 0x3f), 1); })
#else
#define FENV_MODE_UNSEEN FENV_SWITCHES_UNSEEN
#endif
#endif

#ifndef FENV_CLEAR_FLAGS /* feclearexcept, which leaves a unit alone if they are clear in it. */
#if FENV_FAST_PATHS > 1 && defined __x86_64__
#define FENV_CLEAR_FLAGS(flags) __extension__({ const int fenv_f = FE_ALL_EXCEPT & (flags); \
  int fenv_c; unsigned short fenv_w; \
  __asm__ __volatile__("fnstsw %0" : "=a"(fenv_w) : : "memory"); \
  if ((fenv_w & fenv_f) | (FE_INEXACT ^ 0x20)) feclearexcept(fenv_f); \
  else { __asm__ __volatile__(FENV_VEC_PREFIX "stmxcsr %0" : "=m"(fenv_c)); \
    if (fenv_c & fenv_f) { fenv_c &= ~fenv_f; \
      __asm__ __volatile__(FENV_VEC_PREFIX "ldmxcsr %0" : : "m"(fenv_c) : "memory"); } } })
#else
#define FENV_CLEAR_FLAGS feclearexcept
#endif
#endif

#ifndef FENV_DO /* One instruction, for the type of the variable r. */
#ifdef __aarch64__
#define FENV_DO_AS(r, a, b, code) __asm__ __volatile__(code : "=w"(r) : "w"(a), "w"(b) : "cc")
#define FENV_DO(r, op, a, b) __extension__({ \
  if (sizeof(r) == 4) FENV_DO_AS(r, a, b, "f" op " %s0, %s1, %s2"); \
  else FENV_DO_AS(r, a, b, "f" op " %d0, %d1, %d2"); })
#define FENV_DO_ROOT(r, a) __extension__({ \
  if (sizeof(r) == 4) FENV_DO_AS(r, a, a, "fsqrt %s0, %s1"); \
  else FENV_DO_AS(r, a, a, "fsqrt %d0, %d1"); })
#else
#ifdef __AVX__
#define FENV_DO_AS(r, a, b, code) \
  __asm__ __volatile__("v" code " {%2, %1, %0|%0, %1, %2}" : "=x"(r) : "x"(a), "x"(b))
#else
#define FENV_DO_AS(r, a, b, code) \
  __asm__ __volatile__(code " {%2, %0|%0, %2}" : "=x"(r) : "0"(a), "x"(b))
#endif
#define FENV_DO(r, op, a, b) __extension__({ \
  if (sizeof(r) == 4) FENV_DO_AS(r, a, b, op "ss"); else FENV_DO_AS(r, a, b, op "sd"); })
#define FENV_DO_ROOT(r, a) FENV_DO(r, "sqrt", a, a)
#endif
#endif

#ifndef FENV_LEAST /* a < b ? a : b, and a > b ? a : b, with no branch. */
#define FENV_EXTREMUM(a, b, choose) __extension__({ \
  __typeof__((a) + 0) fenv_x = (a), fenv_y = (b); choose; fenv_x; })
#if FENV_FAST_PATHS > 1 && defined __x86_64__
#define FENV_LEAST(a, b) FENV_EXTREMUM(a, b, FENV_DO(fenv_x, "min", fenv_x, fenv_y))
#define FENV_MOST(a, b) FENV_EXTREMUM(a, b, FENV_DO(fenv_x, "max", fenv_x, fenv_y))
#else
#define FENV_CHOOSE(sign) fenv_x = FENV_FENCE(FENV_FENCE(fenv_x) sign fenv_y ? fenv_x : fenv_y)
#define FENV_LEAST(a, b) FENV_EXTREMUM(a, b, FENV_CHOOSE(<))
#define FENV_MOST(a, b) FENV_EXTREMUM(a, b, FENV_CHOOSE(>))
#endif
#endif

#ifndef FENV_DISJOINT /* Two numbers share no byte. */
#define FENV_DISJOINT(a, b) ((__UINTPTR_TYPE__)&(b) - (__UINTPTR_TYPE__)&(a) + sizeof(b) - 1 >= \
  sizeof(a) + sizeof(b) - 1)
#endif

#ifndef FENV_HAS_FMA /* A compiler may fuse a product with a sum. */
#if defined __FMA__ || defined __FMA4__ || defined __aarch64__
#define FENV_HAS_FMA 1
#else
#define FENV_HAS_FMA 0
#endif
#endif

#ifndef FENV_WORD /* The bits of a float or double variable, with the sign in the top bit. */
#define FENV_WORD __UINT64_TYPE__
#define FENV_SIGN ((FENV_WORD)1 << 63)
#define FENV_BITS(x) __extension__({ unsigned fenv_h; FENV_WORD fenv_w = 0; \
  __builtin_memcpy(&fenv_h, &(x), 4); __builtin_memcpy(&fenv_w, &(x), sizeof(x)); \
  sizeof(x) == 4 ? (FENV_WORD)fenv_h << 32 : fenv_w; })
#define FENV_SET_BITS(x, bits) __extension__({ \
  const FENV_WORD fenv_v = (bits) >> (64 - 8 * sizeof(x)); \
  (void)__builtin_memcpy(&(x), &fenv_v, sizeof(x)); })
#define FENV_BY_TYPE(x, for_float, for_double) (sizeof(x) == 4 ? for_float : for_double)
#define FENV_BIAS(x) FENV_BY_TYPE(x, 127U, 1023U)
#define FENV_DIGITS(x) FENV_BY_TYPE(x, 24U, 53U)
#define FENV_EXPONENT(x) (FENV_BITS(x) << 1 >> FENV_BY_TYPE(x, 56, 53))
#define FENV_SIGNIFICAND(x) \
  ((FENV_BITS(x) << FENV_BY_TYPE(x, 8, 11) | FENV_SIGN) >> (64 - FENV_DIGITS(x)))
#define FENV_IS_ZERO(x) (FENV_BITS(x) << 1 == 0)
#endif

#ifndef FENV_CORRECT /* Computes r in the present mode, and then steps to what `mode` would give. \
                      */
/* In any mode r is the exact result or next to it, so inexact is the same. Between 2^-n and 2^n no
 * other flag is raised. `error` is zero but for its sign if r is exact, and its sign is set if r is
 * further from zero than the exact result. It is inexact only if r was. False if it declines.
 */
#define FENV_IS_TAME(x, n) (FENV_EXPONENT(x) - (FENV_BIAS(x) - (n)) < 2 * (n) || FENV_IS_ZERO(x))
#define FENV_CORRECT(r, a, b, mode, n, is_valid, compute, error, zero) __extension__({ \
  const __typeof__(r) fenv_a = (a), fenv_b = (b); const int fenv_m = (mode); \
  const int fenv_ok = FENV_IS_TAME(fenv_a, n) && FENV_IS_TAME(fenv_b, n) && (is_valid); \
  if (__builtin_expect(fenv_ok, 1)) { \
    __typeof__(r) fenv_r; FENV_WORD fenv_n; \
    compute; \
    fenv_n = FENV_BITS(fenv_r); \
    if (__builtin_expect(fenv_n << 1 == 0, 0)) { \
      fenv_n = zero; \
    } else if (fenv_m != FE_TONEAREST) { \
      const FENV_WORD fenv_e = error; \
      const FENV_WORD fenv_away = \
          fenv_m == FE_TOWARDZERO ? 0 : fenv_n >> 63 ^ (FENV_WORD)(fenv_m == FE_UPWARD); \
      fenv_n += (-(FENV_WORD)(fenv_e << 1 != 0) & (fenv_away - (fenv_e >> 63))) \
                << (64 - 8 * sizeof(r)); \
    } \
    FENV_SET_BITS(r, fenv_n); \
  } else FENV_SET_BITS(r, (FENV_WORD)0); \
  fenv_ok; })
#define FENV_CAN_CORRECT_TO(m) (FENV_IS_MODE(m) && ((m) != FE_TONEAREST || fegetround() == (m)))
#endif

#ifndef FENV_ADD /* r = a + b in `mode`, if it gives true. */
/* Taking the larger operand from r is exact. Taking the other leaves no error of the wrong sign. */
#define FENV_SUM_ERROR __extension__({ __typeof__(fenv_r) fenv_p, fenv_q; \
  FENV_DO(fenv_p, "sub", fenv_r, fenv_a); FENV_DO(fenv_p, "sub", fenv_b, fenv_p); \
  FENV_DO(fenv_q, "sub", fenv_r, fenv_b); FENV_DO(fenv_q, "sub", fenv_a, fenv_q); \
  FENV_DO(fenv_p, "add", fenv_p, fenv_q); FENV_BITS(fenv_p) ^ (fenv_n & FENV_SIGN); })
#define FENV_ADD(r, a, b, mode) FENV_CORRECT(r, a, b, mode, FENV_BY_TYPE(r, 100U, 960U), 1, \
  FENV_DO(fenv_r, "add", fenv_a, fenv_b), FENV_SUM_ERROR, \
  FENV_SIGN & (fenv_m == FE_DOWNWARD ? FENV_BITS(fenv_a) | FENV_BITS(fenv_b) \
                                     : FENV_BITS(fenv_a) & FENV_BITS(fenv_b)))
#define FENV_SUB(r, a, b, mode) FENV_ADD(r, a, -(b), mode)
#endif

#ifndef FENV_MUL /* Likewise r = a * b, a / b and the root of a. */
/* The sign of |x * y| - |z|. That is so small that the low bits of the significands give it. */
#define FENV_WHOLE_RESIDUE(x, y, z) (FENV_SIGNIFICAND(x) * FENV_SIGNIFICAND(y) - \
  (FENV_SIGNIFICAND(z) << (FENV_EXPONENT(z) + FENV_BIAS(z) + FENV_DIGITS(z) - 1 - \
                           FENV_EXPONENT(x) - FENV_EXPONENT(y))))
#if defined __aarch64__ || defined __FMA__
#ifdef __aarch64__
#define FENV_DO_RESIDUE(x, y, z) \
  __asm__ __volatile__("fnmsub %d0, %d1, %d2, %d0" : "+w"(z) : "w"(x), "w"(y))
#else
#define FENV_DO_RESIDUE(x, y, z) \
  __asm__ __volatile__("vfmsub231sd {%2, %1, %0|%0, %1, %2}" : "+x"(z) : "x"(x), "x"(y))
#endif
#define FENV_RESIDUE(x, y, z) (sizeof(z) == 4 ? FENV_WHOLE_RESIDUE(x, y, z) : __extension__({ \
  __typeof__(fenv_r) fenv_p = z; FENV_DO_RESIDUE(x, y, fenv_p); \
  FENV_BITS(fenv_p) ^ (FENV_BITS(z) & FENV_SIGN); }))
#else
#define FENV_RESIDUE FENV_WHOLE_RESIDUE
#endif
#define FENV_FACTOR_RANGE(r) FENV_BY_TYPE(r, 62U, 448U)
#define FENV_MUL(r, a, b, mode) FENV_CORRECT(r, a, b, mode, FENV_FACTOR_RANGE(r), 1, \
  FENV_DO(fenv_r, "mul", fenv_a, fenv_b), FENV_RESIDUE(fenv_a, fenv_b, fenv_r), FENV_BITS(fenv_r))
#define FENV_DIV(r, a, b, mode) FENV_CORRECT(r, a, b, mode, FENV_FACTOR_RANGE(r), \
  !FENV_IS_ZERO(fenv_b), FENV_DO(fenv_r, "div", fenv_a, fenv_b), \
  FENV_RESIDUE(fenv_r, fenv_b, fenv_a) ^ FENV_SIGN, FENV_BITS(fenv_r))
#define FENV_SQRT(r, a, mode) FENV_CORRECT(r, a, fenv_a, mode, FENV_BY_TYPE(r, 120U, 900U), \
  FENV_BITS(fenv_a) <= FENV_SIGN, FENV_DO_ROOT(fenv_r, fenv_a), \
  FENV_RESIDUE(fenv_r, fenv_r, fenv_a) ^ FENV_SIGN, FENV_BITS(fenv_r))
#endif

#if defined __cplusplus && !defined FENV_OBJECT_OF /* The object that these numbers make up. */
extern "C++" {
namespace fenv_outline {
template <class Number, unsigned Count> struct numbers {
  Number parts[Count];
  template <class Ty> operator Ty() const noexcept {
    static_assert(sizeof(Ty) == sizeof parts, "the class has other members now");
    union storage {
      storage() {}
      Ty object;
    } made;
    __builtin_memcpy(static_cast<void *>(__builtin_addressof(made.object)), parts, sizeof parts);
    return made.object;
  }
};
} // namespace fenv_outline
}
#define FENV_OBJECT_OF(Number, count, ...) (::fenv_outline::numbers<Number, count>{{__VA_ARGS__}})
#endif
