/* Names for the GNU extensions in the rewritten code itself. They are used only where the source
 * includes the whole runtime, which has other definitions for other compilers. */

#ifndef FENV_ATTRIBUTE /* GNU extensions. None changes a result. */
#define FENV_ATTRIBUTE(attribute) __attribute__((attribute))
#define FENV_SHARED __attribute__((__weak__, __visibility__("hidden")))
#define FENV_EXTENSION __extension__
#define FENV_SIGNATURE __extension__ __PRETTY_FUNCTION__
#define FENV_NO_TAIL_CALL __asm__ __volatile__("") /* A jump to fesetround can be slow. */
#define FENV_UNREACHABLE __builtin_unreachable()
#endif

#ifndef FENV_AS_TYPE_OF /* A cast that spells out an implicit conversion. */
#define FENV_AS_TYPE_OF(x) (__typeof__(x))
#endif

#ifndef FENV_AUTO /* The initializer's type. It was T when the source was rewritten. */
#define FENV_AUTO(T) __extension__ __auto_type
#endif

#ifndef FENV_EQUAL /* For a static initializer. */
#define FENV_EQUAL(a, b) ((double)(a) == (double)(b))
#endif

#ifndef FENV_ZEROS /* For a structure in a header. C++ compilers warn of the members after {0}. */
#ifdef __cplusplus
#define FENV_ZEROS {}
#else
#define FENV_ZEROS {0}
#endif
#endif

#ifndef FENV_MEMCPY /* Needs no header. */
#define FENV_MEMCPY __builtin_memcpy
#endif

#if defined __cplusplus && !defined FENV_IS_OBJECT /* These need no header. */
#define FENV_IS_OBJECT(T) (__is_class(T) || __is_union(T))
#define FENV_IS_PLAIN(T) __is_trivially_constructible(T, T &)
#define FENV_IS_SAME __is_same
#define FENV_ASSERT_BUILT_IN_VALUE FENV_ASSERT_BUILT_IN
#define FENV_ADDRESS_OF __builtin_addressof
#define FENV_LAUNDER __builtin_launder
#define FENV_IS_CONSTANT_EVALUATED __builtin_is_constant_evaluated
#endif
