/* Makes C++ initializers ready for the pragma: those that stand in no function's body, and those
 * that need a constant. */
#include "facts/conversions.h"
#include "facts/operations.h"
#include "strict/strict.h"
#include "syntax/macro.h"

static bool is_in_braces(FoNode *value) {
  FoNode *user = value->parent;
  return user->kind == FO_INIT_LIST_EXPR ||
         (fo_call_constructs(user) && fo_node_is_placed(user) &&
          fo_token_is(&user->tree->source->tokens[fo_node_last_token(user)], "}"));
}

/* Only a constant may be narrowed in braces (C++20 [dcl.init.list]), and strict code has fewer:
 *   float half{M_PI / 2};   becomes   float half{static_cast<float>(M_PI / 2)}; */
void fo_strict_keep_narrowing(FoEditor *editor, FoNode *code) {
  if (!code->tree->unit->is_cxx)
    return;
  FO_FOR_SUBTREE (node, code) {
    const FoNode *value = fo_node_strip(node);
    if (node->is_constant || node->is_unevaluated || !fo_type_is_floating(value->type) ||
        !is_in_braces(node) || !fo_node_is_placed(node) || fo_node_obstacle(node))
      continue;
    FoDestination to = fo_conversions_destination(node);
    if (to.type && fo_type_is_floating(to.type) &&
        fo_type_precision(to.type) < fo_type_precision(value->type) &&
        !fo_operation_literal(value, &(double){0}))
      fo_edit_any_use(editor, fo_node_span(node), FO_LAYER_FENCE,
                      fo_text_wrap(editor,
                                   fo_arena_printf(editor->arena, "static_cast<%s>(",
                                                   to.name ?: fo_type_spelling(to.type->bare)),
                                   ")"));
  }
}

/* Before C++17, a lambda would keep the class out of constant expressions. */
static bool may_hold_lambda(const FoDecl *field) {
  const GPtrArray *constructors = fo_type_methods(fo_decl_type(fo_decl_parent(field)), NULL);
  bool is_never_constant = constructors->len > 0;
  FO_FOR_EACH (FoDecl, constructor, constructors)
    is_never_constant &=
        !fo_decl_is(constructor, FO_IS_CONSTEXPR) && !fo_decl_is(constructor, FO_IS_DEFAULTED);
  return is_never_constant || fo_unit_cxx_year(field->unit) >= 2017;
}

/* What it calls is made strict in its own right. */
static bool has_operation(FoSummaries *summaries, FoNode *value) {
  FO_FOR_SUBTREE (node, value)
    if (node->kind == FO_LAMBDA_EXPR || fo_operation_literal(node, &(double){0}))
      node = fo_node_skip(node);
    else if (node->kind == FO_CALL_EXPR && !fo_dependent_operator(node).sign
                 ? fo_role_computes(fo_summaries_role(summaries, node))
                 : fo_summaries_computes(summaries, node))
      return true;
  return false;
}

FoFunction *fo_strict_initializer(FoSummaries *summaries, FoCode *code) {
  FoNode *root = code->tree->root;
  FoNode *value = fo_node_last_child(root);
  if (!value || !fo_kind_is_expression(value->kind) || value->is_constant ||
      fo_unit_cxx_year(code->tree->unit) < 2011 || fo_state_is_strict(code->file_state) ||
      code->file_state.is_off ||
      !(root->kind == FO_FIELD_DECL ||
        (root->kind == FO_VAR_DECL && !fo_initializer_may_be_constant(root))) ||
      !has_operation(summaries, value))
    return NULL;
  FoFunction *function = FO_NEW(code->tree->arena, FoFunction);
  *function = (FoFunction){code, root, value, fo_node_name(root),
                           .regions = fo_arena_list(code->tree->arena)};
  return function;
}

/* The type that a lambda can give the value as; or NULL. One that is deduced in a template might
 * refer to the lambda's temporaries. */
static const char *result_type(const FoNode *value) {
  const FoNode *root = value->tree->root;
  if (!fo_kind_is_expression(value->kind) || value->kind == FO_INIT_LIST_EXPR)
    return NULL;
  if (fo_conversions_is_dependent(value)) {
    const FoType *type = fo_conversions_destination(value).type;
    if (!type && value->parent->parent == root && fo_type_is_array(root->type) &&
        fo_conversions_may_be_number(fo_type_inner(root->type)))
      type = fo_type_inner(root->type);
    return type && !fo_type_is_reference(root->type) ? fo_type_spelling(fo_type_unqualified(type))
                                                     : NULL;
  }
  if (value->category != FO_PRVALUE ||
      !(fo_type_is_floating(value->type) || fo_type_is_integer(value->type)))
    return NULL;
  FoDestination to = fo_conversions_destination(value);
  return to.name ?: fo_type_spelling(fo_type_unqualified(to.type ?: value->type));
}

/*   double inverse = 1 / weight;
 *   double inverse = [&]() -> double { #pragma STDC FENV_ACCESS ON  return 1 / weight; }(); */
bool fo_strict_open_initializer(FoSummaries *summaries, FoEditor *editor,
                                const FoFunction *initializer, bool guarded) {
  bool is_field = initializer->node->kind == FO_FIELD_DECL;
  if (is_field && !may_hold_lambda(initializer->node->decl))
    return false;
  FoSource *source = editor->source;
  FoSpan indent = fo_source_indent(source, fo_node_span(initializer->node).begin);
  const char *blank =
      fo_arena_copy(editor->arena, source->text + indent.begin, indent.end - indent.begin);
  bool is_whole = true;
  FO_FOR_SUBTREE (node, initializer->body) {
    const char *type = result_type(node);
    if (!type && node->kind != FO_LAMBDA_EXPR) {
      is_whole &= !fo_dependent_operator(node).sign || !fo_dependent_may_compute(node);
      continue;
    }
    if (type && fo_node_is_placed(node) && has_operation(summaries, node)) {
      FoMacroCall *call = source->tokens[fo_node_first_token(node)].call;
      bool has_room = !fo_node_obstacle(node) &&
                      (!call || (!call->parent && call->first == fo_node_first_token(node)));
      if (!has_room && call && !source->config->in_place && fo_expand_call(source, call))
        return true; /* The next parse has the room. */
      is_whole &= has_room;
      if (has_room)
        fo_edit_span(editor, fo_node_span(node), FO_LAYER_JUMP,
                     fo_text_wrap(editor,
                                  fo_arena_printf(editor->arena, "[%s]() -> %s {\n%s%s  return ",
                                                  is_field ? "&" : "", type,
                                                  fo_strict_pragma(source, guarded), blank),
                                  fo_arena_printf(editor->arena, ";\n%s}()", blank)));
    }
    node = fo_node_skip(node);
  }
  return is_whole;
}
