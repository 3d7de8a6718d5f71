/* What must hold of a template's arguments for its lowered code to be right. An operator of a class
 * is a function, which must see the dynamic mode, so the output asserts that it gets none. */
#include "facts/conversions.h"
#include "rounding/write.h"
#include "syntax/macro.h"

/* An operator's result is a number if its operands are. */
static void add_number(FoNode *node, GPtrArray *numbers) {
  if (!node || !fo_conversions_may_be_number(node->type))
    return;
  FoDependent operation = fo_dependent_operator(fo_node_strip(node));
  if (!operation.right || fo_conversions_is_class(operation.left->type) ||
      fo_conversions_is_class(operation.right->type))
    g_ptr_array_add(numbers, node);
}

void fo_round_find_numbers(FoNode *node, FoDemand demand, GPtrArray *numbers) {
  FoDependent operation = fo_dependent_operator(node);
  if (!node->tree->unit->is_cxx || node->is_unevaluated || node->is_constant ||
      demand.own == FO_DYNAMIC || (operation.sign && fo_is_one_of(operation.sign, ", &")))
    return;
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
    if (demand.own && node->size > 1 && !fo_fold_operator(node))
      add_number(fo_node_last_child(node), numbers);
  }
}

bool fo_round_has_lasting_name(const FoNode *node) {
  const FoType *type = fo_type_unqualified(fo_type_referent(node->type));
  const char *name = fo_type_spelling(type);
  return type->kind == FO_TYPE_DEPENDENT && !strstr(name, "auto") && !strstr(name, "decltype") &&
         !fo_tree_find(node->tree, fo_type_declaration(type));
}

/* The last declaration in the scope that the node's text names, or NULL. */
static FoNode *last_declared(const FoNode *scope, FoNode *node) {
  FoNode *last = node->kind == FO_VAR_DECL ? node : NULL;
  FO_FOR_SUBTREE (part, node)
    if (part->target && part->target > last && fo_node_holds(scope, part->target))
      last = part->target;
  return last;
}

/* A lambda may not stand in an unevaluated operand before C++20, and `assert` must stay as it is.
 */
static bool can_be_quoted(FoNode *node) {
  if (node->kind == FO_VAR_DECL)
    return true;
  FoMacroCall *call = fo_node_is_placed(node) ? fo_node_obstacle(node) : NULL;
  const FoMacro *macro =
      call ? fo_macro_called(node->tree->unit, fo_macro_call_outermost(call)) : NULL;
  if (macro && g_str_equal(macro->name, "assert"))
    return false;
  FO_FOR_SUBTREE (part, node)
    if (part->kind == FO_LAMBDA_EXPR || part->kind == FO_STATEMENT_EXPR)
      return false;
  return true;
}

bool fo_round_is_in_expansion(const FoNode *node) {
  do
    node = node->parent;
  while (node && node->kind != FO_PACK_EXPANSION_EXPR && !fo_fold_operator(node));
  return node != NULL;
}

/* The innermost branch of an `if constexpr` in the scope that holds the node; or NULL. */
static FoNode *discardable_branch(const FoNode *scope, FoNode *node) {
  for (; node != scope; node = node->parent)
    if (fo_node_is_constexpr_if(node->parent) && node > fo_node_branches(node->parent).condition)
      return node;
  return NULL;
}

const char *fo_round_assert_number(FoEditor *editor, const FoNode *scope, FoNode *node,
                                   GHashTable *asserted) {
  const char *name = fo_type_spelling(fo_type_unqualified(fo_type_referent(node->type)));
  FoNode *declared = NULL;
  if (fo_round_is_in_expansion(node)) /* A pack cannot be named outside it. */
    return NULL;
  if (!fo_round_has_lasting_name(node)) {
    if (!can_be_quoted(node) || !fo_editor_reach(editor, node))
      return NULL;
    name = node->kind == FO_VAR_DECL ? fo_node_name(node) : fo_round_text(node);
    declared = last_declared(scope, node);
  }
  FoNode *branch = discardable_branch(scope, node);
  if (branch && (!declared || declared < branch))
    declared = branch;
  if (!g_hash_table_add(asserted, fo_arena_printf(editor->arena, "%p %s", (void *)declared, name)))
    return NULL;
  /* ISO C++ has no one way to take the type of both a type and a value. */
  bool is_value = !fo_round_has_lasting_name(node) && fo_runtime_may_include(editor->source);
  const char *text = fo_arena_printf(editor->arena, " FENV_ASSERT_BUILT_IN%s(%s);",
                                     is_value ? "_VALUE" : "", name);
  if (!declared)
    return text + 1;
  FoNode *statement = declared->parent;
  FoNode *loop = fo_node_is_loop(statement) ? statement : statement->parent;
  FoNode *body = declared == branch      ? branch
                 : fo_node_is_loop(loop) ? fo_node_last_child(loop)
                                         : NULL;
  if (body && fo_round_reach(editor, body))
    fo_round_wrap(editor, body, body, text);
  else if (fo_round_reach(editor, statement))
    fo_edit_span(editor, fo_statement_span(statement), FO_LAYER_JUMP,
                 fo_text_wrap(editor, "", text));
  return NULL;
}
