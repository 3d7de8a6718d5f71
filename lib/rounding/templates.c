/* What must hold of a template's arguments for its lowered code to be right. An operator of a class
 * is a function, which must see the dynamic mode, so the output asserts that it gets none. */
#include "facts/conversions.h"
#include "rounding/write.h"

/* An operator's result is a number if its operands are. */
static void add_number(FoNode *node, GPtrArray *numbers) {
  if (!node || !fo_conversions_may_be_number(node->type))
    return;
  FoDependent operation = fo_dependent_operator(fo_node_strip(node));
  if (!operation.right || fo_conversions_is_class(operation.left->type) ||
      fo_conversions_is_class(operation.right->type))
    g_ptr_array_add(numbers, node);
}

static bool is_written_cast(const FoNode *node) {
  return (fo_node_is_cast(node) && !fo_node_is_implicit(node)) ||
         (node->kind == FO_CALL_EXPR && fo_call_argument_count(node) < 0);
}

/* Whether every floating value in the expression has one dependent type, or may have. */
static bool is_of_one_type(const FoNode *value, const FoType **type) {
  FO_FOR_SUBTREE (part, (FoNode *)value) {
    if (!fo_kind_is_expression(part->kind) || part->type->kind == FO_TYPE_UNKNOWN)
      continue;
    if (fo_type_is_floating(part->type))
      return false;
    if (fo_conversions_may_be_number(part->type)) {
      if (*type && !fo_type_same(*type, part->type))
        return false;
      *type = part->type;
    }
    part = is_written_cast(part) ? fo_node_skip(part) : part;
  }
  return true;
}

/* Whether the call may reach a function with a floating parameter, or one that takes the direction.
 * The other functions of the library have an overload for each type. */
static bool may_round_number(const FoNode *callee) {
  const FoNode *name = fo_node_skip(callee);
  g_autoptr(GPtrArray) functions = g_ptr_array_new();
  if (name->kind == FO_OVERLOADS_REF)
    g_ptr_array_extend(functions, fo_node_overloads(name), NULL, NULL);
  else if (fo_kind_is_function(fo_decl_kind(callee->decl)))
    g_ptr_array_add(functions, callee->decl);
  FO_FOR_EACH (FoDecl, found, functions) {
    const FoDecl *function = fo_decl_definition(found) ?: found;
    if (fo_decl_is(function, FO_IS_SYSTEM) && function->kind != FO_METHOD_DECL) {
      if (callee->kind == FO_NAME_EXPR &&
          (fo_library_traits(fo_decl_name(function)) & FO_TAKES_DIRECTION))
        return true;
      continue;
    }
    FO_FOR_EACH (FoDecl, parameter, fo_decl_parameters(function))
      if (fo_type_is_floating(fo_type_referent(fo_decl_type(parameter))))
        return true;
  }
  return false;
}

/* The arguments of a call that is resolved later are converted in the dynamic mode. That is right
 * as long as nothing has another floating type than the rest, or the user has cast them. */
static bool may_convert_arguments(FoNode *call) {
  bool has_callee = call->kind == FO_CALL_EXPR && fo_call_argument_count(call) >= 0;
  const FoType *made = call->kind == FO_CALL_EXPR ? call->type : call->parent->type;
  const FoType *type = NULL;
  FO_FOR_CHILDREN (argument, call) {
    if (!fo_kind_is_expression(argument->kind) || (has_callee && argument == call + 1) ||
        is_written_cast(fo_node_strip(argument)) || fo_conversions_is_class(argument->type))
      continue;
    bool has_fixed_type = has_callee ? may_round_number(call + 1)
                                     : made->kind == FO_TYPE_RECORD && !fo_type_is_dependent(made);
    if (!is_of_one_type(argument, &type) ||
        (has_fixed_type && !fo_operation_literal(argument, &(double){0})))
      return true;
  }
  return false;
}

bool fo_round_find_numbers(FoNode *node, FoDemand demand, GPtrArray *numbers) {
  if (!node->tree->unit->is_cxx || node->is_unevaluated || node->is_constant)
    return true;
  FoDependent operation = fo_dependent_operator(node);
  bool is_list = node->kind == FO_UNEXPOSED_EXPR && node->type->kind == FO_TYPE_NONE &&
                 !fo_conversions_destination(node).type;
  if (is_list ||
      (demand.own == FO_DYNAMIC &&
       (fo_call_is_dependent(node) || (node->kind == FO_CALL_EXPR && is_written_cast(node)))))
    return fo_conversions_sole_callee(node) || !may_convert_arguments(node);
  if (demand.own == FO_DYNAMIC || (operation.sign && fo_is_one_of(operation.sign, ", &")))
    return true;
  if (operation.sign) {
    add_number(operation.left, numbers);
    add_number(operation.right, numbers);
  } else if (fo_call_is_dependent(node) && fo_call_argument_count(node) >= 0) {
    for (FoNode *argument = fo_call_argument(node, 0); argument; argument = fo_node_next(argument))
      add_number(argument, numbers);
  } else if (node->kind == FO_VAR_DECL || demand.own) {
    if (node->type->sugar != FO_BY_AUTO && node->type->kind != FO_TYPE_UNDEDUCED &&
        !fo_type_is_reference(node->type))
      add_number(node, numbers);
    if (demand.own && node->size > 1)
      add_number(fo_node_last_child(node), numbers);
  }
  return true;
}

/* The last declaration in the scope that the node's text names, or NULL. */
static FoNode *last_declared(const FoNode *scope, FoNode *node) {
  FoNode *last = node->kind == FO_VAR_DECL ? node : NULL;
  FO_FOR_SUBTREE (part, node)
    if (part->target && part->target > last && fo_node_holds(scope, part->target))
      last = part->target;
  return last;
}

const char *fo_round_assert_number(FoEditor *editor, const FoNode *scope, FoNode *node,
                                   GHashTable *asserted) {
  const FoType *type = fo_type_unqualified(fo_type_referent(node->type));
  const char *name = fo_type_spelling(type);
  FoNode *declared = NULL;
  if (type->kind != FO_TYPE_DEPENDENT || strstr(name, "auto") || strstr(name, "decltype") ||
      fo_tree_find(node->tree, fo_type_declaration(type))) {
    if (!fo_editor_reach(editor, node))
      return NULL;
    name = node->kind == FO_VAR_DECL ? fo_node_name(node) : fo_round_text(node);
    declared = last_declared(scope, node);
  }
  if (!g_hash_table_add(asserted, fo_arena_printf(editor->arena, "%p %s", (void *)declared, name)))
    return NULL;
  const char *text = fo_arena_printf(editor->arena, " FENV_ASSERT_BUILT_IN(%s);", name);
  if (!declared)
    return text + 1;
  FoNode *statement = declared->parent;
  FoNode *loop = fo_node_is_loop(statement) ? statement : statement->parent;
  FoNode *body = fo_node_is_loop(loop) ? fo_node_last_child(loop) : NULL;
  if (body && fo_round_reach(editor, body))
    fo_round_wrap(editor, body, body, text);
  else if (fo_round_reach(editor, statement))
    fo_edit_span(editor, fo_statement_span(statement), FO_LAYER_JUMP,
                 fo_text_wrap(editor, "", text));
  return NULL;
}
