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

#ifdef __cplusplus
/* libstdc++ then does without what only GCC can parse. */
#define _GLIBCXX_CLANG 1

/* No declaration may come before that of a module. The types come from <bits/floatn.h>. */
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
