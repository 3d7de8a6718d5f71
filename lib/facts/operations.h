/* Which nodes compute in the floating-point environment. */
#ifndef FO_FACTS_OPERATIONS_H
#define FO_FACTS_OPERATIONS_H

#include "syntax/tree.h"

typedef enum {
  FO_NO_OPERATION,
  FO_ARITHMETIC,       /* a + b */
  FO_COMPOUND,         /* a += b */
  FO_INCREMENT,        /* a++ */
  FO_COMPARISON,       /* a < b */
  FO_CONVERSION,       /* One that may round or raise a flag, written or implicit. */
  FO_EXACT_CONVERSION, /* One that cannot, as from float to double. It is no operation. */
} FoOperation;

/* Calls are not operations: see callees.h. */
FoOperation fo_operation_of(const FoNode *node);

static inline bool fo_operation_is_real(FoOperation operation) {
  return operation != FO_NO_OPERATION && operation != FO_EXACT_CONVERSION;
}

/* Whether the expression is a number that takes no operation to compute, as `-2` or `(0.5f)`. */
bool fo_operation_literal(const FoNode *node, double *value);

/* Whether evaluating the expression twice is the same as evaluating it once. */
bool fo_operation_is_pure(const FoNode *node);

/* Whether the expression's value is thrown away. */
bool fo_operation_is_discarded(const FoNode *node);

bool fo_operation_is_bit_field(const FoNode *node);

#endif
