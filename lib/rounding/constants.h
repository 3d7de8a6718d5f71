/* The constants that FENV_ROUND rounds during translation. */
#ifndef FO_ROUNDING_CONSTANTS_H
#define FO_ROUNDING_CONSTANTS_H

#include "edit/output.h"
#include "facts/modes.h"
#include <stdlib.h>

/* The widest format that this machine computes in. */
#if defined __HAVE_FLOAT128 && __HAVE_FLOAT128
typedef _Float128 FoWide;
#define FO_WIDE(function) function##f128
#define FO_READ_WIDE strtof128_l
enum { FO_WIDE_DIGITS = 113 };
#elif defined __GLIBC__ && defined __x86_64__ /* Old glibc declares none of this for Clang. */
#include <locale.h>
typedef __float128 FoWide;
FoWide strtof128_l(const char *text, char **end, locale_t locale);
int strfromf128(char *text, size_t size, const char *format, FoWide value);
FoWide frexpf128(FoWide value, int *exponent), ldexpf128(FoWide value, int exponent);
FoWide floorf128(FoWide value), ceilf128(FoWide value), truncf128(FoWide value);
FoWide fabsf128(FoWide value), copysignf128(FoWide size, FoWide sign);
#define FO_WIDE(function) function##f128
#define FO_READ_WIDE strtof128_l
enum { FO_WIDE_DIGITS = 113 };
#else
typedef long double FoWide;
#define FO_WIDE(function) function##l
#define FO_READ_WIDE strtold_l
enum { FO_WIDE_DIGITS = __LDBL_MANT_DIG__ };
#endif

typedef struct {
  FoNode *node;
  const char *suffix;
  FoWide value;
  const char
      *type; /* If it is cast to a typedef that may become float: that, and its value then. */
  FoWide narrow;
  bool is_replaced; /* False if it has the same value in every direction. */
} FoConstant;

/* constants.c: appends the item's literals and constant expressions that have a direction. Returns
 * what is wrong if one cannot be computed. */
FoReason fo_round_constants(const FoFacts *facts, const FoCode *code, const FoDemand *demands,
                            GPtrArray *constants);

/* checks.c: appends lines to go before the item. Returns what is wrong if they could not notice
 * that a macro has changed. */
FoReason fo_round_check(GString *checks, const FoItem *item, const FoConstant *constant);

/* Likewise, that a macro whose integer is converted has not become a floating literal. */
void fo_round_check_integer(GString *checks, const FoItem *item, FoNode *conversion);

/* write_constants.c */
void fo_emit_constant(FoEditor *editor, const FoConstant *constant);

#endif
