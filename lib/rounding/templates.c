/* FENV_ROUND in a template, where the tree shows neither conversions nor which operators are
 * calls. Code is lowered as for built-in types, and the output asserts that it gets no others. */
#include "rounding/needs.h"
#include "syntax/cxx.h"

bool fo_round_is_dependent(const FoNode *node) {
  return node->tree->unit->is_cxx && clang_isExpression(node->kind) &&
         node->kind != CXCursor_CXXThisExpr && fo_type_is_dependent(fo_node_type(node));
}

static CXType result_type(const FoNode *statement) {
  return clang_getCursorResultType(fo_node_function(statement)->cursor);
}

bool fo_round_may_compute(const FoNode *node) {
  if (!node->tree->unit->is_cxx || node->size == 1 || node->is_unevaluated)
    return false;
  bool takes_dependent = fo_round_is_dependent(fo_node_last_child(node));
  switch (node->kind) {
  case CXCursor_ReturnStmt:
    return takes_dependent || fo_type_is_dependent(result_type(node));
  case CXCursor_VarDecl:
    return fo_node_initializer(node) &&
           (takes_dependent || fo_type_is_dependent(fo_node_type(node)));
  case CXCursor_CallExpr: /* An operator is a call if some overload of it is in sight. */
    return fo_dependent_operator(node).sign != NULL;
  case CXCursor_UnaryOperator:
    return fo_node_is_increment(node) && takes_dependent;
  case CXCursor_BinaryOperator:
  case CXCursor_CompoundAssignOperator:
  case CXCursor_ConditionalOperator:
  case CXCursor_CStyleCastExpr:
  case CXCursor_CXXStaticCastExpr:
  case CXCursor_CXXFunctionalCastExpr:
    return takes_dependent || fo_round_is_dependent(node);
  default:
    return false;
  }
}

/* The type that pointers, references and arrays lead to, as it was written. */
static CXType innermost(CXType type) {
  for (;;) {
    CXType inner =
        fo_type_is_array(type) ? clang_getArrayElementType(type) : clang_getPointeeType(type);
    if (inner.kind == CXType_Invalid)
      return clang_getUnqualifiedType(type);
    type = inner;
  }
}

static bool add_parameter(FoArena *arena, CXType type, GPtrArray *names) {
  type = innermost(type);
  if (!fo_type_is_dependent(type))
    return true;
  const char *canonical = fo_string(arena, clang_getTypeSpelling(fo_type_bare(type)));
  const char *name = fo_string(arena, clang_getTypeSpelling(type));
  if (!g_str_has_prefix(canonical, "type-parameter-") || strchr(canonical, ':') ||
      g_str_has_prefix(name, "auto"))
    return false;
  if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
    g_ptr_array_add(names, (char *)name);
  return true;
}

bool fo_round_find_parameter(const FoNode *node, FoNeed need, GPtrArray *names) {
  FoArena *arena = node->tree->arena;
  if (!node->tree->unit->is_cxx || node->is_unevaluated)
    return true;
  if (node->kind == CXCursor_CallExpr)
    return need.own == need.scope || !fo_round_is_dependent(node);
  if (node->kind == CXCursor_ReturnStmt && fo_round_may_compute(node)) {
    CXType result = fo_type_bare(result_type(node));
    bool is_value = fo_type_is_floating(result) || fo_type_is_integer(result) ||
                    result.kind == CXType_Unexposed;
    return is_value && add_parameter(arena, result_type(node), names);
  }
  CXCursor named = clang_getCursorReferenced(node->cursor);
  if (named.kind == CXCursor_OverloadedDeclRef || fo_kind_is_function(named.kind))
    return true;
  bool has_own_type = node->kind == CXCursor_VarDecl || node->kind == CXCursor_CStyleCastExpr ||
                      node->kind == CXCursor_CXXStaticCastExpr ||
                      node->kind == CXCursor_CXXFunctionalCastExpr ||
                      node->kind == CXCursor_MemberRefExpr || node->kind == CXCursor_DeclRefExpr;
  return !has_own_type || add_parameter(arena, fo_node_type(node), names);
}
