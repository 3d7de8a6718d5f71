/* Classifies expressions by what they do to the floating-point environment (C17 F.8). */
#include "facts/operations.h"
#include "syntax/tree.h"
#include <math.h>

static bool is_floating(const FoNode *node) {
  return fo_type_is_floating(node->type);
}

static bool fits(double value, int precision) {
  int exponent;
  double scaled = ldexp(frexp(value, &exponent), precision);
  int limit = precision >= 24 ? 120 : 12; /* Well inside the exponent range of the narrow types. */
  return scaled == trunc(scaled) && abs(exponent) < limit;
}

/* False unless a double holds the value exactly. */
static bool evaluate(const FoNode *node, double *value) {
  FoFolded folded = fo_node_fold(node);
  *value = (double)folded.value;
  if (folded.kind == FO_FOLDED_FLOATING)
    return fo_type_precision(node->type) <= 53;
  return folded.kind && fabs(*value) < 0x1p53 && fo_type_precision(node->type) <= 64;
}

bool fo_operation_literal(const FoNode *node, double *value) {
  if (node->kind == FO_INTEGER_LITERAL || node->kind == FO_FLOATING_LITERAL)
    return evaluate(node, value);
  /* In an instance, a template's parameter has its value under it. */
  if (node->kind == FO_NAME_EXPR && node->size == 2 && node[1].kind == FO_INTEGER_LITERAL &&
      fo_type_is_integer(node->type) && fo_decl_kind(node->decl) != FO_VAR_DECL)
    return evaluate(node, value);
  if (node->kind == FO_NAME_EXPR)
    return fo_decl_kind(node->decl) == FO_ENUM_CONSTANT_DECL && evaluate(node, value);
  bool negates = fo_node_is_unary(node, FO_OP_MINUS);
  if (!negates && !fo_node_is_cast(node) && node->kind != FO_PAREN_EXPR &&
      !fo_node_is_unary(node, FO_OP_PLUS))
    return false;
  const FoNode *operand = fo_node_last_child(node);
  if (!operand || !fo_operation_literal(operand, value))
    return false;
  if (!is_floating(node))
    return !is_floating(operand) && evaluate(node, value);
  *value = negates ? -*value : *value;
  return !fo_node_is_cast(node) || fo_type_precision(node->type) >= 53 ||
         fits(*value, fo_type_precision(node->type));
}

static bool is_part_of_cast(const FoNode *node) {
  return fo_node_is_implicit(node) && fo_node_is_cast(node->parent) &&
         !fo_node_is_implicit(node->parent) && fo_type_same(node->type, node->parent->type);
}

static FoOperation conversion(const FoNode *node) {
  const FoNode *operand = fo_node_last_child(node);
  if (!operand || !fo_kind_is_expression(operand->kind))
    return FO_NO_OPERATION;
  /* A cast to a reference, as in `(float &)bits`, does not read its operand. */
  if (!fo_node_is_implicit(node) && operand->category == FO_GLVALUE && node->tree->unit->is_cxx &&
      fo_type_is_scalar(operand->type))
    return FO_NO_OPERATION;
  /* In C++ a cast leaves its work to an implicit conversion, which is counted with it. */
  if (node->tree->unit->is_cxx && is_part_of_cast(node))
    return FO_NO_OPERATION;
  if (node->tree->unit->is_cxx && is_part_of_cast(operand))
    operand++;
  const FoType *to = node->type;
  const FoType *from = operand->type;
  if (!fo_type_is_floating(to) && !fo_type_is_floating(from))
    return FO_NO_OPERATION;
  /* A cast between vectors keeps the bits. */
  if (fo_type_same(to, from) || fo_type_is_vector(from))
    return FO_NO_OPERATION;
  double value;
  if (!fo_type_is_floating(to)) {
    if (!fo_type_is_integer(to) || to->kind == FO_TYPE_BOOL)
      return FO_NO_OPERATION;
    bool is_whole = fo_operation_literal(operand, &value) && value == trunc(value) && value >= 0 &&
                    value < ldexp(1, fo_type_precision(to) - 1);
    return is_whole ? FO_EXACT_CONVERSION : FO_CONVERSION;
  }
  if (!fo_type_is_floating(from) && !fo_type_is_integer(from))
    return FO_NO_OPERATION;
  bool is_exact =
      fo_type_precision(from) <= fo_type_precision(to) || fo_operation_literal(node, &value);
  return is_exact ? FO_EXACT_CONVERSION : FO_CONVERSION;
}

FoOperation fo_operation_written(const FoNode *node) {
  if (fo_dependent_operator(node).sign)
    return FO_NO_OPERATION;
  if (fo_node_is_cast(node))
    return conversion(node);
  if (node->kind == FO_CONVERT_VECTOR_EXPR)
    return is_floating(node) || is_floating(fo_node_last_child(node)) ? FO_CONVERSION
                                                                      : FO_NO_OPERATION;
  if (node->kind == FO_COMPOUND_ASSIGNMENT)
    return is_floating(node) || is_floating(fo_node_last_child(node)) ? FO_COMPOUND
                                                                      : FO_NO_OPERATION;
  if (fo_node_is_increment(node))
    return is_floating(node) ? FO_INCREMENT : FO_NO_OPERATION;
  if (fo_node_is_binary(node, FO_OPS_ARITHMETIC))
    return is_floating(node) ? FO_ARITHMETIC : FO_NO_OPERATION;
  return fo_node_is_binary(node, FO_OPS_COMPARISON) && is_floating(node + 1) ? FO_COMPARISON
                                                                             : FO_NO_OPERATION;
}

/* Every stage asks, and types are slow to get, so the node keeps the answer. */
FoOperation fo_operation_of(const FoNode *node) {
  if (!node->operation)
    ((FoNode *)node)->operation =
        1 +
        (node->is_unevaluated || node->is_constant ? FO_NO_OPERATION : fo_operation_written(node));
  return node->operation - 1;
}

bool fo_dependent_may_compute(const FoNode *node) {
  if (node->is_unevaluated || node->is_constant)
    return false;
  FoDependent operation = fo_dependent_operator(node);
  if (operation.sign)
    return operation.right && fo_is_one_of(operation.sign, "+ - * / += -= *= /=");
  if (!fo_call_is_dependent(node))
    return false;
  /* The functions of containers and of <utility> that go by these names only hand values on. */
  return !fo_is_one_of(fo_call_dependent_name(node),
                       "move forward move_if_noexcept as_const get addressof ref cref tie swap "
                       "forward_as_tuple size empty begin end cbegin cend rbegin rend data front "
                       "back at rows cols resize reserve clear");
}

bool fo_initializer_may_be_constant(FoNode *variable) {
  FO_FOR_SUBTREE (node, variable) {
    const FoDecl *decl = node->is_unevaluated || node == variable ? NULL : node->decl;
    bool is_read = node->kind == FO_NAME_EXPR &&
                   (fo_decl_kind(decl) == FO_VAR_DECL || fo_decl_kind(decl) == FO_PARAM_DECL) &&
                   !fo_node_is_unary(fo_node_user(node), FO_OP_ADDRESS);
    if (node->kind == FO_NEW_EXPR || (is_read && !fo_type_is_const(node->type)) ||
        (node->kind == FO_CALL_EXPR && !node->is_unevaluated &&
         !fo_decl_is(decl, FO_IS_CONSTEXPR) && !fo_decl_is(decl, FO_IS_DEFAULTED)))
      return false;
  }
  return true;
}

bool fo_member_has_default(const FoNode *member) {
  if (!member->tree->unit->is_cxx || fo_decl_kind(member->decl) != FO_FIELD_DECL ||
      !fo_type_is_floating(member->type))
    return false;
  g_autoptr(FoTree) tree = fo_tree_new(member->decl, NULL);
  FoNode *value = fo_node_last_child(tree->root);
  return value && fo_kind_is_expression(value->kind) && fo_initializer_may_be_constant(value);
}
