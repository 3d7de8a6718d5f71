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

/* Likewise, even if the node is evaluated during translation, or never. */
FoOperation fo_operation_written(const FoNode *node);

static inline bool fo_operation_is_real(FoOperation operation) {
  return operation != FO_NO_OPERATION && operation != FO_EXACT_CONVERSION;
}

/* Whether it is `<` or one of its kin, which signal for a quiet NaN (C17 F.9.3). */
static inline bool fo_operation_orders(const FoNode *node) {
  return fo_operation_of(node) == FO_COMPARISON &&
         (node->op & (FO_OP_LT | FO_OP_GT | FO_OP_LE | FO_OP_GE));
}

/* Whether the expression is a number that takes no operation to compute, as `-2` or `(0.5f)`. */
bool fo_operation_literal(const FoNode *node, double *value);

/* False if a variable with static storage is sure to be initialized at run time. */
bool fo_initializer_may_be_constant(FoNode *variable);

/* Whether some instantiation may make the node a floating-point operation, or a call of one. */
bool fo_dependent_may_compute(const FoNode *node);

/* Whether it names a floating member with a default initializer, whose value inlining may show. */
bool fo_member_has_default(const FoNode *member);

#endif
