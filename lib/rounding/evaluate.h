/* The value of a constant expression in a direction. */
#ifndef FO_ROUNDING_EVALUATE_H
#define FO_ROUNDING_EVALUATE_H

#include "facts/modes.h"
#include "facts/plan.h"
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

/* As in <float.h>. `digits` is 0 if the type has no such format. */
typedef struct {
  int digits, min_exponent, max_exponent;
  const char *suffix;
} FoFormat;

FoFormat fo_format_of(FoUnit *unit, FoTypeKind kind);

typedef struct {
  const FoFacts *facts;
  FoRounding mode;
  bool has_rounded;   /* The result depends on the direction. */
  bool is_too_wide;   /* It was inexact in a format that is wider than FoWide. */
  const char *suffix; /* Of the last literal. */
  unsigned depth;     /* Of variables whose initializers are being computed. */
  unsigned steps;     /* Through the casts and variables of a template. */
} FoEvaluation;

/* False if the expression is not one that can be computed here. */
bool fo_evaluate(FoEvaluation *evaluation, const FoNode *node, FoWide *value);

/* Likewise, converted to a template's `parameter`, in an instance where that has the format. Only
 * the steps that depend on it count for `has_rounded`. */
bool fo_evaluate_instance(FoEvaluation *evaluation, const FoNode *node, const FoType *parameter,
                          FoFormat format, FoWide *value);

FoWide fo_evaluate_conversion(FoEvaluation *evaluation, FoFormat format, FoWide value);

#endif
