/* FENV_ROUND in a template, where the tree shows neither conversions nor which operators are
 * calls. Code is lowered as for built-in types, and the output asserts that it gets no others. */
#include "rounding/needs.h"
#include "syntax/tree.h"

bool fo_round_is_dependent(const FoNode *node) {
  return node->tree->unit->is_cxx && fo_kind_is_expression(node->kind) &&
         node->kind != FO_THIS_EXPR && fo_type_is_dependent(node->type);
}

static const FoType *result_type(const FoNode *statement) {
  return fo_decl_result(fo_node_function(statement)->decl);
}

bool fo_round_may_compute(const FoNode *node) {
  if (!node->tree->unit->is_cxx || node->size == 1 || node->is_unevaluated)
    return false;
  bool takes_dependent = fo_round_is_dependent(fo_node_last_child(node));
  switch (node->kind) {
  case FO_RETURN_STMT:
    return takes_dependent || fo_type_is_dependent(result_type(node));
  case FO_VAR_DECL:
    return fo_node_initializer(node) && (takes_dependent || fo_type_is_dependent(node->type));
  case FO_CALL_EXPR: /* An operator is a call if some overload of it is in sight. */
    return fo_dependent_operator(node).sign != NULL;
  case FO_UNARY_OPERATOR:
    return fo_node_is_increment(node) && takes_dependent;
  case FO_BINARY_OPERATOR:
  case FO_COMPOUND_ASSIGNMENT:
  case FO_CONDITIONAL_OPERATOR:
  case FO_C_CAST_EXPR:
  case FO_STATIC_CAST_EXPR:
  case FO_FUNCTIONAL_CAST_EXPR:
    return takes_dependent || fo_round_is_dependent(node);
  default:
    return false;
  }
}

/* The type that pointers, references and arrays lead to, as it was written. */
static const FoType *innermost(const FoType *type) {
  while (!type->sugar &&
         (fo_type_is_array(type) || fo_type_is_reference(type) || type->kind == FO_TYPE_POINTER))
    type = fo_type_inner(type);
  return fo_type_unqualified(type);
}

static bool add_parameter(const FoType *type, GPtrArray *names) {
  type = innermost(type);
  if (!fo_type_is_dependent(type))
    return true;
  const char *canonical = fo_type_spelling(type->bare);
  const char *name = fo_type_spelling(type);
  if (!g_str_has_prefix(canonical, "type-parameter-") || strchr(canonical, ':') ||
      g_str_has_prefix(name, "auto"))
    return false;
  if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
    g_ptr_array_add(names, (char *)name);
  return true;
}

bool fo_round_find_parameter(const FoNode *node, FoNeed need, GPtrArray *names) {

  if (!node->tree->unit->is_cxx || node->is_unevaluated)
    return true;
  if (node->kind == FO_CALL_EXPR)
    return need.own == need.scope || !fo_round_is_dependent(node);
  if (node->kind == FO_RETURN_STMT && fo_round_may_compute(node)) {
    const FoType *result = result_type(node)->bare;
    bool is_value = fo_type_is_floating(result) || fo_type_is_integer(result) ||
                    result->kind == FO_TYPE_DEPENDENT;
    return is_value && add_parameter(result_type(node), names);
  }
  FoDecl *named = node->decl;
  if (node->kind == FO_OVERLOADS_REF ||
      (node->kind == FO_NAME_EXPR && fo_node_skip(node)->kind == FO_OVERLOADS_REF) ||
      fo_kind_is_function(fo_decl_kind(named)))
    return true;
  bool has_own_type = node->kind == FO_VAR_DECL || node->kind == FO_C_CAST_EXPR ||
                      node->kind == FO_STATIC_CAST_EXPR || node->kind == FO_FUNCTIONAL_CAST_EXPR ||
                      node->kind == FO_MEMBER_EXPR || node->kind == FO_NAME_EXPR;
  return !has_own_type || add_parameter(node->type, names);
}
