/* Classifies expressions by what they do to the floating-point environment (C17 F.8). */
#include "facts/operations.h"
#include "syntax/cxx.h"
#include <math.h>

static bool is_floating(const FoNode *node) {
  return fo_type_is_floating(fo_node_type(node));
}

static bool fits(double value, int precision) {
  int exponent;
  double scaled = ldexp(frexp(value, &exponent), precision);
  int limit = precision >= 24 ? 120 : 12; /* Well inside the exponent range of the narrow types. */
  return scaled == trunc(scaled) && abs(exponent) < limit;
}

static bool evaluate(const FoNode *node, double *value) {
  CXEvalResult result = clang_Cursor_Evaluate(node->cursor);
  if (!result)
    return false;
  CXEvalResultKind kind = clang_EvalResult_getKind(result);
  bool is_exact = kind == CXEval_Float && fo_type_precision(fo_node_type(node)) <= 53;
  if (kind == CXEval_Float) {
    *value = clang_EvalResult_getAsDouble(result);
  } else if (kind == CXEval_Int) {
    *value = clang_EvalResult_isUnsignedInt(result)
                 ? (double)clang_EvalResult_getAsUnsigned(result)
                 : (double)clang_EvalResult_getAsLongLong(result);
    is_exact = fabs(*value) < 0x1p53 && fo_type_precision(fo_node_type(node)) <= 64;
  }
  clang_EvalResult_dispose(result);
  return is_exact;
}

bool fo_operation_literal(const FoNode *node, double *value) {
  if (node->kind == CXCursor_IntegerLiteral || node->kind == CXCursor_FloatingLiteral)
    return evaluate(node, value);
  if (node->kind == CXCursor_DeclRefExpr)
    return clang_getCursorReferenced(node->cursor).kind == CXCursor_EnumConstantDecl &&
           evaluate(node, value);
  bool negates = fo_node_is_unary(node, CXUnaryOperator_Minus);
  if (!negates && !fo_node_is_cast(node) && node->kind != CXCursor_ParenExpr &&
      !fo_node_is_unary(node, CXUnaryOperator_Plus))
    return false;
  const FoNode *operand = fo_node_last_child(node);
  if (!operand || !fo_operation_literal(operand, value))
    return false;
  if (!is_floating(node))
    return !is_floating(operand) && evaluate(node, value);
  *value = negates ? -*value : *value;
  return !fo_node_is_cast(node) || fo_type_precision(fo_node_type(node)) >= 53 ||
         fits(*value, fo_type_precision(fo_node_type(node)));
}

static bool is_part_of_cast(const FoNode *node) {
  return node->is_implicit && fo_node_is_cast(node->parent) && !node->parent->is_implicit &&
         fo_type_same(fo_node_type(node), fo_node_type(node->parent));
}

static FoOperation conversion(const FoNode *node) {
  const FoNode *operand = fo_node_last_child(node);
  if (!operand || !clang_isExpression(operand->kind))
    return FO_NO_OPERATION;
  /* In C++ a cast leaves its work to an implicit conversion, which is counted with it. */
  if (node->tree->unit->is_cxx && is_part_of_cast(node))
    return FO_NO_OPERATION;
  if (node->tree->unit->is_cxx && is_part_of_cast(operand))
    operand++;
  CXType to = fo_node_type(node);
  CXType from = fo_node_type(operand);
  if (!fo_type_is_floating(to) && !fo_type_is_floating(from))
    return FO_NO_OPERATION;
  /* A cast between vectors keeps the bits. */
  if (fo_type_same(to, from) || fo_type_is_vector(from))
    return FO_NO_OPERATION;
  double value;
  if (!fo_type_is_floating(to)) {
    if (!fo_type_is_integer(to) || fo_type_bare(to).kind == CXType_Bool)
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

static FoOperation classify(const FoNode *node) {
  if (node->is_unevaluated || node->is_constant)
    return FO_NO_OPERATION;
  if (fo_dependent_operator(node).sign)
    return FO_NO_OPERATION;
  if (fo_node_is_cast(node))
    return conversion(node);
  if (node->kind == CXCursor_UnexposedExpr && fo_type_is_vector(fo_node_type(node)) &&
      fo_node_starts_with(node, "__builtin_convertvector"))
    return is_floating(node) || is_floating(fo_node_last_child(node)) ? FO_CONVERSION
                                                                      : FO_NO_OPERATION;
  if (node->kind == CXCursor_CompoundAssignOperator)
    return is_floating(node) || is_floating(fo_node_last_child(node)) ? FO_COMPOUND
                                                                      : FO_NO_OPERATION;
  if (fo_node_is_increment(node))
    return is_floating(node) ? FO_INCREMENT : FO_NO_OPERATION;
  if (node->kind != CXCursor_BinaryOperator)
    return FO_NO_OPERATION;
  switch (node->op) {
  case CXBinaryOperator_Add:
  case CXBinaryOperator_Sub:
  case CXBinaryOperator_Mul:
  case CXBinaryOperator_Div:
    return is_floating(node) ? FO_ARITHMETIC : FO_NO_OPERATION;
  default:
    return node->op >= CXBinaryOperator_Cmp && node->op <= CXBinaryOperator_NE &&
                   is_floating(node + 1)
               ? FO_COMPARISON
               : FO_NO_OPERATION;
  }
}

/* Every stage asks, and types are slow to get, so the node keeps the answer. */
FoOperation fo_operation_of(const FoNode *node) {
  if (!node->operation)
    ((FoNode *)node)->operation = 1 + classify(node);
  return node->operation - 1;
}

bool fo_operation_is_pure(const FoNode *node) {
  FO_FOR_SUBTREE (part, (FoNode *)node) {
    bool is_unknown = part->kind == CXCursor_UnexposedExpr && !part->is_implicit;
    bool reads_shared =
        part->is_implicit &&
        (clang_isVolatileQualifiedType(clang_getCanonicalType(fo_node_type(part + 1))) ||
         fo_type_bare(fo_node_type(part + 1)).kind == CXType_Atomic);
    if (part->kind == CXCursor_CallExpr || part->kind == CXCursor_StmtExpr ||
        part->kind == CXCursor_CompoundAssignOperator ||
        part->kind == CXCursor_CompoundLiteralExpr || part->kind == CXCursor_CXXNewExpr ||
        fo_node_is_increment(part) || fo_node_is_binary(part, CXBinaryOperator_Assign) ||
        is_unknown || reads_shared)
      return false;
  }
  return true;
}

bool fo_operation_is_discarded(const FoNode *node) {
  const FoNode *parent = node->parent;
  bool is_last = !fo_node_next(node);
  /* In C++ a full expression may have a node around it that ends its temporaries. */
  if (parent->kind == CXCursor_ParenExpr || (parent->tree->unit->is_cxx && parent->is_implicit &&
                                             !clang_isExpression(parent->parent->kind)))
    return fo_operation_is_discarded(parent);
  if (fo_node_is_binary(parent, CXBinaryOperator_Comma))
    return !is_last || fo_operation_is_discarded(parent);
  if (fo_node_is_loop(parent)) {
    FoLoop loop = fo_node_loop(parent);
    return node == loop.body || node == loop.init || node == loop.step;
  }
  switch (parent->kind) {
  case CXCursor_CompoundStmt:
    return !is_last || parent->parent->kind != CXCursor_StmtExpr;
  case CXCursor_IfStmt:
    return node >= fo_node_branches(parent).yes;
  case CXCursor_CaseStmt:
  case CXCursor_DefaultStmt:
  case CXCursor_LabelStmt:
    return is_last && fo_operation_is_discarded(parent);
  default:
    return fo_node_is_cast(parent) && fo_node_type(parent).kind == CXType_Void;
  }
}

bool fo_operation_is_bit_field(const FoNode *node) {
  node = fo_node_strip(node);
  return node->kind == CXCursor_MemberRefExpr &&
         clang_Cursor_isBitField(clang_getCursorReferenced(node->cursor));
}
