/* What GCC has built in and Clang lacks. A parse for GCC reads this first; no output does. */
#pragma GCC system_header

/* Clang's <stdatomic.h> asks for its own names. */
#define __CLANG_ATOMIC_BOOL_LOCK_FREE __GCC_ATOMIC_BOOL_LOCK_FREE
#define __CLANG_ATOMIC_CHAR_LOCK_FREE __GCC_ATOMIC_CHAR_LOCK_FREE
#define __CLANG_ATOMIC_CHAR16_T_LOCK_FREE __GCC_ATOMIC_CHAR16_T_LOCK_FREE
#define __CLANG_ATOMIC_CHAR32_T_LOCK_FREE __GCC_ATOMIC_CHAR32_T_LOCK_FREE
#define __CLANG_ATOMIC_WCHAR_T_LOCK_FREE __GCC_ATOMIC_WCHAR_T_LOCK_FREE
#define __CLANG_ATOMIC_SHORT_LOCK_FREE __GCC_ATOMIC_SHORT_LOCK_FREE
#define __CLANG_ATOMIC_INT_LOCK_FREE __GCC_ATOMIC_INT_LOCK_FREE
#define __CLANG_ATOMIC_LONG_LOCK_FREE __GCC_ATOMIC_LONG_LOCK_FREE
#define __CLANG_ATOMIC_LLONG_LOCK_FREE __GCC_ATOMIC_LLONG_LOCK_FREE
#define __CLANG_ATOMIC_POINTER_LOCK_FREE __GCC_ATOMIC_POINTER_LOCK_FREE

#if defined __aarch64__ || defined __arm__
#define __ARM_ACLE 200 /* For Clang's <arm_acle.h>. */
#endif

#ifdef __SIZEOF_FLOAT80__
#define __float80 long double
#endif

/* No declaration may precede that of a module. */
#ifndef __cpp_modules
#ifdef __cplusplus
extern "C" {
#endif
/* The control registers. */
#if defined __aarch64__
unsigned __builtin_aarch64_get_fpcr(void), __builtin_aarch64_get_fpsr(void);
unsigned long __builtin_aarch64_get_fpcr64(void), __builtin_aarch64_get_fpsr64(void);
void __builtin_aarch64_set_fpcr(unsigned), __builtin_aarch64_set_fpsr(unsigned);
void __builtin_aarch64_set_fpcr64(unsigned long), __builtin_aarch64_set_fpsr64(unsigned long);
#elif defined __riscv
unsigned __builtin_riscv_frflags(void);
void __builtin_riscv_fsflags(unsigned);
#elif defined __powerpc__
void __builtin_mtfsf(int, double), __builtin_mtfsb0(int), __builtin_mtfsb1(int);
#elif defined __mips__
unsigned __builtin_mips_get_fcsr(void);
void __builtin_mips_set_fcsr(unsigned);
#endif

/* The arithmetic of SSE and AVX, which Clang's intrinsics do with operators. */
#ifdef __SSE2__
#define __FENV_EACH_FORM(declare)                                                                  \
  declare(ss, __fenv_v4sf) declare(ps, __fenv_v4sf) declare(ps256, __fenv_v8sf)                    \
      declare(sd, __fenv_v2df) declare(pd, __fenv_v2df) declare(pd256, __fenv_v4df)
#define __FENV_ARITHMETIC(form, V)                                                                 \
  __attribute__((__const__, __nothrow__)) V __builtin_ia32_add##form(V, V),                        \
      __builtin_ia32_sub##form(V, V), __builtin_ia32_mul##form(V, V),                              \
      __builtin_ia32_div##form(V, V);
#define __FENV_ROOT(form, V) __attribute__((__const__, __nothrow__)) V __builtin_ia32_sqrt##form(V);
typedef float __fenv_v4sf __attribute__((__vector_size__(16)));
typedef float __fenv_v8sf __attribute__((__vector_size__(32)));
typedef double __fenv_v2df __attribute__((__vector_size__(16)));
typedef double __fenv_v4df __attribute__((__vector_size__(32)));
__FENV_EACH_FORM(__FENV_ARITHMETIC)
#if !__has_builtin(__builtin_ia32_sqrtsd)
__FENV_EACH_FORM(__FENV_ROOT)
#endif
#endif
#ifdef __cplusplus
}
#endif

/* With other lanes a call is ambiguous, and so counts as code that Clang cannot parse. */
#define __FENV_SHUFFLE(lane, size)                                                                 \
  __attribute__((__overloadable__, __const__, __nothrow__)) lane                                   \
      __attribute__((__vector_size__(size)))                                                       \
      __builtin_shuffle(lane __attribute__((__vector_size__(size))), ...);
#define __FENV_SHUFFLES(size) __FENV_SHUFFLE(float, size) __FENV_SHUFFLE(double, size)
__FENV_SHUFFLES(8) __FENV_SHUFFLES(16) __FENV_SHUFFLES(32) __FENV_SHUFFLES(64)
#endif

#ifdef __cplusplus
/* libstdc++ then does without what only GCC can parse. */
#define _GLIBCXX_CLANG 1

/* Macros, since the source may be a module. The types come from <bits/floatn.h>. */
#define __builtin_va_arg_pack() 0
#define __builtin_va_arg_pack_len() 0
#else
int __builtin_va_arg_pack(void);
int __builtin_va_arg_pack_len(void);

/* The interchange types (C23 H.2), as the standard types of the same format. */
typedef float _Float32;
typedef double _Float64, _Float32x;
#if __LDBL_MANT_DIG__ == 113
typedef long double _Float128;
#elif defined __SIZEOF_FLOAT128__
typedef __float128 _Float128;
#endif
#if __FLT64X_MANT_DIG__ == __LDBL_MANT_DIG__
typedef long double _Float64x;
#elif defined __SIZEOF_FLOAT128__
typedef __float128 _Float64x;
#endif
#endif
