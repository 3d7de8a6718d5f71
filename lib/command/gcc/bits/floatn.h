/* For GCC 7 and later, glibc takes _Float32 and its kin for keywords, which Clang lacks. For an
 * older GCC it makes them typedefs, so that is what this one header is told. */
#pragma push_macro("__GNUC__")
#undef __GNUC__
#define __GNUC__ 6
#ifndef __cplusplus /* These two have their typedefs already, which glibc's may contradict. */
#define _Float64 __glibc_Float64
#define _Float32x __glibc_Float32x
#endif
#include_next <bits/floatn.h>
#undef _Float64
#undef _Float32x
#pragma pop_macro("__GNUC__")

/* Clang has these, but not what glibc puts in their place. */
#undef __builtin_copysignf128
#undef __builtin_fabsf128
