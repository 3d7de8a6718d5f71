/* The constants that FENV_ROUND rounds during translation. */
#ifndef FO_ROUNDING_CONSTANTS_H
#define FO_ROUNDING_CONSTANTS_H

#include "edit/output.h"
#include "rounding/evaluate.h"

/* The value of a constant if its type turns out to be `type`. */
typedef struct {
  const char *type;
  FoFormat format;
  FoWide value;
} FoAlternative;

typedef struct {
  FoNode *node;
  const char *suffix;
  FoWide value;
  bool is_replaced; /* False if it has the same value in every direction. */
  /* The name that its type is given by, if that is a template's parameter, or a typedef that may
   * change; else NULL. */
  const char *type;
  FoAlternative alternatives[3];
  unsigned alternative_count;
} FoConstant;

/* constants.c: appends the item's literals and constant expressions that have a direction. Returns
 * what is wrong if one cannot be computed. */
FoReason fo_round_constants(const FoFacts *facts, const FoCode *code, const FoDemand *demands,
                            GPtrArray *constants);

/* checks.c: appends lines to go before the item. Returns what is wrong if they could not notice
 * that one of the constant's inputs has changed. */
FoReason fo_round_check(GString *checks, const FoItem *item, const FoConstant *constant);

/* Likewise, that a macro for an integer has not become a floating literal. */
void fo_round_check_integer(GString *checks, const FoItem *item, FoNode *node);

/* write_constants.c */
void fo_emit_constant(FoEditor *editor, const FoConstant *constant);

/* Whether its text will name HUGE_VAL, of <math.h>. */
bool fo_constant_needs_math(const FoConstant *constant);

/* Whether its check will name LDBL_MANT_DIG, of <float.h>. */
bool fo_constant_needs_float_h(const FoConstant *constant);

#endif
