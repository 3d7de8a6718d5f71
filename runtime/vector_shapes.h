/* What vector loops need for branches, structures, rounding to integers, ranges and the
 * environment. The rules of vector.h hold here too. */

#ifndef FENV_VEC_MASK /* Masks: from one for the type W, from a truth value, and from two. */
#define FENV_VEC_MASK(V, W, mask) \
  ((V)__builtin_convertvector(FENV_VEC_BITS(W, mask), __typeof__(FENV_VEC_BITS(V, (V){0}))))
#define FENV_VEC_ALL(V, truth) __extension__((truth) ? FENV_VEC_NOT(V, (V){0}) : (V){0})
#define FENV_VEC_EITHER(V, a, b) ((V)(FENV_VEC_BITS(V, a) | FENV_VEC_BITS(V, b)))
#endif

#ifndef FENV_VEC_EACH /* Does `step` for each lane fenv_k. GCC would not unroll a loop. */
#define FENV_VEC_LANES(V) ((int)(sizeof(V) / sizeof(((V){0})[0])))
#define FENV_VEC_TWICE(step) step; fenv_k++; step; fenv_k++
#define FENV_VEC_EACH(V, step) { int fenv_k = 0; FENV_VEC_TWICE(step); \
  if (FENV_VEC_LANES(V) > 2) { FENV_VEC_TWICE(step); } \
  if (FENV_VEC_LANES(V) > 4) { FENV_VEC_TWICE(step); FENV_VEC_TWICE(step); } \
  while (fenv_k < FENV_VEC_LANES(V)) { FENV_VEC_TWICE(step); } }
#endif

#ifndef FENV_VEC_GATHER /* Elements that are `stride` apart, in lanes that pass the test. */
#define FENV_VEC_IS_SET(V, mask) (FENV_VEC_BITS(V, mask)[fenv_k] != 0)
#define FENV_VEC_GATHER(V, x, stride, test) __extension__({ V fenv_g = {0}; FENV_VEC_EACH(V, \
  { if (test) fenv_g[fenv_k] = FENV_PART(__typeof__(((V){0})[0]), x, fenv_k * (stride)); }) \
  fenv_g; })
#define FENV_VEC_SCATTER(V, x, stride, test, value) __extension__({ FENV_VEC_EACH(V, \
  { if (test) FENV_PART(__typeof__(((V){0})[0]), x, fenv_k * (stride)) = (value)[fenv_k]; }) })
#endif

#ifndef FENV_VEC_READ_IF /* Consecutive elements. An idle lane does not touch its own. */
#ifdef __AVX__
#define FENV_VEC_MOVE_IF "vmaskmovps {%2, %1, %0|%0, %1, %2}"
#define FENV_VEC_READ_IF(V, x, mask) __extension__({ \
  typedef V __attribute__((__may_alias__, __aligned__(1))) fenv_u; V fenv_l; \
  __asm__(FENV_VEC_MOVE_IF : "=x"(fenv_l) : "x"(mask), "m"(FENV_PART(fenv_u, x, 0))); fenv_l; })
#define FENV_VEC_STORE_IF(V, x, mask, value) __extension__({ \
  typedef V __attribute__((__may_alias__, __aligned__(1))) fenv_u; \
  __asm__(FENV_VEC_MOVE_IF : "+m"(FENV_PART(fenv_u, x, 0)) : "x"(mask), "x"(value)); })
#else
#define FENV_VEC_MOVE_IF(V, mask) (!FENV_VEC_ANYF(FENV_VEC_NOT(V, mask)))
#define FENV_VEC_READ_IF(V, x, mask) (FENV_VEC_MOVE_IF(V, mask) ? FENV_VEC_READ(V, x) : \
  FENV_VEC_GATHER(V, x, 1, FENV_VEC_IS_SET(V, mask)))
#define FENV_VEC_STORE_IF(V, x, mask, value) __extension__({ \
  if (FENV_VEC_MOVE_IF(V, mask)) FENV_VEC_STORE(V, x, value); \
  else if (FENV_VEC_ANYF(mask)) FENV_VEC_SCATTER(V, x, 1, FENV_VEC_IS_SET(V, mask), value); })
#endif
#endif

#ifndef FENV_VEC_PICK  /* Lane fenv_k is the one at `index` among those of a and then b. */
#ifdef __is_identifier /* Clang, also where it parses as GCC would. */
#define FENV_VEC_PICK(V, a, b, index) __extension__({ V fenv_g = {0}; FENV_VEC_EACH(V, \
  fenv_g[fenv_k] = ((index) < FENV_VEC_LANES(V) ? a : b)[(index) % FENV_VEC_LANES(V)]) fenv_g; })
#else
#define FENV_VEC_PICK(V, a, b, index) __extension__({ \
  typedef FENV_VEC(signed char, FENV_VEC_LANES(V)) fenv_c; \
  typedef FENV_VEC(int, FENV_VEC_LANES(V)) fenv_n; fenv_c fenv_r; fenv_n fenv_k; \
  __builtin_memcpy(&fenv_r, "\0\1\2\3\4\5\6\7\10\11\12\13\14\15\16\17", sizeof fenv_r); \
  fenv_k = __builtin_convertvector(fenv_r, fenv_n); \
  __builtin_shuffle(a, b, __builtin_convertvector(index, __typeof__(FENV_VEC_BITS(V, a)))); })
#endif
#endif

#ifndef FENV_VEC_NEXT /* The number that lies n vectors after x. */
#define FENV_VEC_NEXT(V, x, n) FENV_PART(__typeof__(((V){0})[0]), x, (n) * FENV_VEC_LANES(V))
#endif

#ifndef FENV_VEC_CYCLE /* The first n of a, b, c and d over and over, from the i-th vector on. */
#define FENV_VEC_CYCLE(V, i, n, a, b, c, d) __extension__({ \
  const __typeof__(((V){0})[0]) fenv_m[4] = {a, b, c, d}; V fenv_g = {0}; \
  FENV_VEC_EACH(V, fenv_g[fenv_k] = fenv_m[((i) * FENV_VEC_LANES(V) + fenv_k) % (n)]) fenv_g; })
#endif

#ifndef FENV_VEC_READ_BACK /* Elements from x downward. */
#define FENV_VEC_LAST(V, x) FENV_PART(__typeof__(((V){0})[0]), x, 1 - FENV_VEC_LANES(V))
#define FENV_VEC_BACK(V, a) FENV_VEC_PICK(V, a, a, FENV_VEC_LANES(V) - 1 - fenv_k)
#define FENV_VEC_READ_BACK(V, x) __extension__({ \
  const V fenv_p = FENV_VEC_READ(V, FENV_VEC_LAST(V, x)); FENV_VEC_BACK(V, fenv_p); })
#define FENV_VEC_STORE_BACK(V, x, a) FENV_VEC_STORE(V, FENV_VEC_LAST(V, x), FENV_VEC_BACK(V, a))
#endif

#ifndef FENV_VEC_HALF /* Pairs are split and joined within runs of h lanes, which may be all. */
#define FENV_VEC_HALF(V, h, a, b, odd) FENV_VEC_PICK(V, a, b, \
  fenv_k % (h) / ((h) / 2) * FENV_VEC_LANES(V) + fenv_k / (h) * (h) + fenv_k * 2 % (h) + (odd))
#define FENV_VEC_READ_HALF(V, x, h, odd) __extension__({ \
  const V fenv_p = FENV_VEC_READ(V, x), fenv_q = FENV_VEC_READ(V, FENV_VEC_NEXT(V, x, 1)); \
  FENV_VEC_HALF(V, h, fenv_p, fenv_q, odd); })
#define FENV_VEC_JOIN(V, h, a, b, half) FENV_VEC_PICK(V, a, b, \
  fenv_k % 2 * FENV_VEC_LANES(V) + fenv_k / (h) * (h) + (half) * (h) / 2 + fenv_k % (h) / 2)
#define FENV_VEC_STORE_PAIRS(V, x, h, a, b) __extension__({ \
  FENV_VEC_STORE(V, x, FENV_VEC_JOIN(V, h, a, b, 0)); \
  FENV_VEC_STORE(V, FENV_VEC_NEXT(V, x, 1), FENV_VEC_JOIN(V, h, a, b, 1)); })
#endif

#ifndef FENV_VEC_READ_QUARTER /* Groups of four are pairs of pairs. */
#define FENV_VEC_READ_QUARTER(V, x, h, m) __extension__({ \
  const V fenv_a = FENV_VEC_READ_HALF(V, x, h, (m) % 2); \
  const V fenv_b = FENV_VEC_READ_HALF(V, FENV_VEC_NEXT(V, x, 2), h, (m) % 2); \
  FENV_VEC_HALF(V, h, fenv_a, fenv_b, (m) / 2); })
#define FENV_VEC_STORE_QUADS(V, x, h, a, b, c, d) __extension__({ \
  const V fenv_p = FENV_VEC_JOIN(V, h, a, c, 0), fenv_q = FENV_VEC_JOIN(V, h, b, d, 0); \
  const V fenv_a = FENV_VEC_JOIN(V, h, a, c, 1), fenv_b = FENV_VEC_JOIN(V, h, b, d, 1); \
  FENV_VEC_STORE_PAIRS(V, x, h, fenv_p, fenv_q); \
  FENV_VEC_STORE_PAIRS(V, FENV_VEC_NEXT(V, x, 2), h, fenv_a, fenv_b); })
#endif

#ifndef FENV_VEC_READ_THIRD /* In three vectors of triples, each lane has each member once. */
#define FENV_VEC_BLEND(V, a, b, i, m) FENV_VEC_PICK(V, a, b, /* b where vector i has member m. */ \
  fenv_k + ((i) * FENV_VEC_LANES(V) + fenv_k + 5 - (m)) % 3 / 2 * FENV_VEC_LANES(V))
#define FENV_VEC_READ_THIRD(V, x, m) __extension__({ \
  V fenv_p = FENV_VEC_READ(V, x), fenv_q = FENV_VEC_READ(V, FENV_VEC_NEXT(V, x, 1)); \
  fenv_p = FENV_VEC_BLEND(V, fenv_p, fenv_q, 1, m); \
  fenv_q = FENV_VEC_READ(V, FENV_VEC_NEXT(V, x, 2)); \
  fenv_p = FENV_VEC_BLEND(V, fenv_p, fenv_q, 2, m); \
  FENV_VEC_PICK(V, fenv_p, fenv_p, (3 * fenv_k + (m)) % FENV_VEC_LANES(V)); })
#define FENV_VEC_SPREAD(V, a, m) /* 3 * 11 is 1 modulo the number of lanes. */ \
  FENV_VEC_PICK(V, a, a, (fenv_k + 32 - (m)) * 11 % FENV_VEC_LANES(V))
#define FENV_VEC_STORE_THIRD(V, x, i) fenv_p = FENV_VEC_BLEND(V, fenv_a, fenv_b, i, 1); \
  FENV_VEC_STORE(V, FENV_VEC_NEXT(V, x, i), FENV_VEC_BLEND(V, fenv_p, fenv_q, i, 2))
#define FENV_VEC_STORE_TRIPLES(V, x, a, b, c) __extension__({ V fenv_p; \
  const V fenv_a = FENV_VEC_SPREAD(V, a, 0), fenv_b = FENV_VEC_SPREAD(V, b, 1); \
  const V fenv_q = FENV_VEC_SPREAD(V, c, 2); \
  FENV_VEC_STORE_THIRD(V, x, 0); FENV_VEC_STORE_THIRD(V, x, 1); FENV_VEC_STORE_THIRD(V, x, 2); })
#endif

#ifndef FENV_VEC_COUNT /* How many lanes of a mask are set. */
#ifdef __aarch64__
#define FENV_VEC_COUNT(mask) __extension__({ typedef FENV_VEC(int, 4) fenv_type; \
  const fenv_type fenv_b = (fenv_type)(mask); \
  -(fenv_b[0] + fenv_b[1] + fenv_b[2] + fenv_b[3]) / (int)(sizeof((mask)[0]) / 4); })
#elif defined __AVX__
#define FENV_VEC_COUNT(mask) \
  (__builtin_popcount((unsigned)FENV_VEC_ANYF(mask)) >> sizeof((mask)[0]) / 8)
#else
#define FENV_VEC_COUNT(mask) __extension__({ const int fenv_b = FENV_VEC_ANYF(mask); \
  ((0xe994 >> 2 * (fenv_b & 7) & 3) + (fenv_b >> 3)) >> sizeof((mask)[0]) / 8; })
#endif
#endif

#ifndef FENV_VEC_REDUCE /* Takes each lane of a into the integer x. */
#define FENV_VEC_REDUCE(V, x, assign, a) __extension__({ unsigned fenv_r = (unsigned)(x); \
  FENV_VEC_EACH(V, fenv_r assign (a)[fenv_k]) (void)((x) = (__typeof__(x))fenv_r); })
#endif

#ifndef FENV_VEC_SIGNBIT /* These only move bits. The sign of the last tells if |x| > limit. */
#define FENV_VEC_SIGNBIT(V, x) ((V)(FENV_VEC_BITS(V, x) < 0))
#define FENV_VEC_COPYSIGN(V, x, y) FENV_VEC_SELECT(V, -(V){0}, y, x)
#define FENV_VEC_BEYOND(V, x, limit) \
  ((V)(FENV_VEC_BITS(V, limit) - FENV_VEC_BITS(V, FENV_VEC_ABS(V, x))))
#endif

#ifndef FENV_VEC_ROUND /* To a whole number, where the processor can. Only rint is inexact. */
#ifdef __aarch64__
#define FENV_VEC_ROUND(V, x, as) FENV_VEC_ROOT(V, x, "+w", "frint" as " %0.2d, %0.2d")
#define FENV_VEC_ROUNDF(V, x, as) FENV_VEC_ROOT(V, x, "+w", "frint" as " %0.4s, %0.4s")
#define FENV_VEC_AS(x86, arm) arm
#else
#define FENV_VEC_ROUND(V, x, as) FENV_VEC_ROOT(V, x, "+x", FENV_VEC_PREFIX "roundpd " as)
#define FENV_VEC_ROUNDF(V, x, as) FENV_VEC_ROOT(V, x, "+x", FENV_VEC_PREFIX "roundps " as)
#define FENV_VEC_AS(x86, arm) "{$" x86 ", %0, %0|%0, %0, " x86 "}"
#endif
#if defined __aarch64__ || defined __SSE4_1__
#define FENV_AS_RINT FENV_VEC_AS("4", "x")
#define FENV_AS_NEARBYINT FENV_VEC_AS("12", "i")
#define FENV_AS_FLOOR FENV_VEC_AS("9", "m")
#define FENV_AS_CEIL FENV_VEC_AS("10", "p")
#define FENV_AS_TRUNC FENV_VEC_AS("11", "z")
#endif
#endif

#ifndef FENV_VEC_LRINT /* To the ints I. */
#define FENV_VEC_INTS(I, V, x, place, code) \
  __extension__({ const V fenv_w = FENV_VEC_ROOT(V, x, place, code); FENV_VEC_READ(I, fenv_w); })
#ifdef __aarch64__
#define FENV_VEC_LRINT(I, V, x) \
  FENV_VEC_INTS(I, V, x, "+w", "frintx %0.2d, %0.2d; fcvtzs %0.2d, %0.2d; xtn %0.2s, %0.2d")
#define FENV_VEC_LRINTF(I, V, x) \
  FENV_VEC_INTS(I, V, x, "+w", "frintx %0.4s, %0.4s; fcvtzs %0.4s, %0.4s")
#else
#define FENV_VEC_LRINT(I, V, x) \
  FENV_VEC_INTS(I, V, x, "+x", FENV_VEC_PREFIX "cvtpd2dq {%0, %x0|%x0, %0}")
#define FENV_VEC_LRINTF(I, V, x) FENV_VEC_INTS(I, V, x, "+x", FENV_VEC_PREFIX "cvtps2dq %0, %0")
#endif
#endif

#ifndef FENV_IS_MODE /* fesetround would take it. */
#define FENV_IS_MODE(m) __extension__({ const int fenv_q = (m); \
  fenv_q == FE_TONEAREST || fenv_q == FE_UPWARD || fenv_q == FE_DOWNWARD || \
  fenv_q == FE_TOWARDZERO; })
#endif

#ifndef FENV_VEC_LEAST /* a < b ? a : b, and a > b ? a : b. */
#if FENV_FAST_PATHS > 1 && defined __x86_64__ && !defined __clang__ /* It would load all anew. */
#define FENV_VEC_EXTREMUM(V, a, b, op, sign) __extension__({ V fenv_r; \
  if (sizeof fenv_r[0] == 4) FENV_DO_AS(fenv_r, a, b, op "ps"); \
  else FENV_DO_AS(fenv_r, a, b, op "pd"); \
  fenv_r; })
#else
#define FENV_VEC_EXTREMUM(V, a, b, op, sign) __extension__({ \
  const V fenv_r = FENV_FENCE((V)(a sign b)); FENV_FENCE(FENV_VEC_SELECT(V, fenv_r, a, b)); })
#endif
#define FENV_VEC_LEAST(V, a, b) FENV_VEC_EXTREMUM(V, a, b, "min", <)
#define FENV_VEC_MOST(V, a, b) FENV_VEC_EXTREMUM(V, a, b, "max", >)
#endif

#if defined __cplusplus && !defined FENV_AFTER /* An iterator or a range, less n elements. */
extern "C++" {
namespace fenv_outline {
namespace range {
template <class It, class End> struct part {
  It first;
  End last;
  It begin() const {
    return first;
  }
  End end() const {
    return last;
  }
};
template <class It> auto after(int, __PTRDIFF_TYPE__ n, It it) -> decltype(It(it + n)) {
  return it + n;
}
template <class Ty, __SIZE_TYPE__ Size>
part<Ty *, Ty *> rest(int, __PTRDIFF_TYPE__ n, Ty (&all)[Size]) {
  return {all + n, all + Size};
}
template <class All>
auto rest(int, __PTRDIFF_TYPE__ n, All &all)
    -> part<decltype(all.begin() + n), decltype(all.end())> {
  return {all.begin() + n, all.end()};
}
/* Other instances of a template have no vector loop, so their n is zero. */
template <class It> It after(long, __PTRDIFF_TYPE__, It it) {
  return it;
}
template <class All> All &rest(long, __PTRDIFF_TYPE__, All &all) {
  return all;
}
} // namespace range
} // namespace fenv_outline
}
#define FENV_AFTER(n, ...) ::fenv_outline::range::after(0, n, __VA_ARGS__)
#define FENV_REST(n, ...) ::fenv_outline::range::rest(0, n, __VA_ARGS__)
#endif
