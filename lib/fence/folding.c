/* Finds the operations that Clang folds wrongly even in strict code, so that they need fences under
 * every compiler. It folds 0.0 / 0.0 in an automatic aggregate, and the flag is lost (C17 F.8.5).
 * And once it has learnt that x and y are the same constant it makes `x - y` +0, which is wrong
 * when rounding downward. */
#include "fence/runs.h"
#include "syntax/macro.h"
#include <math.h>

static bool may_cancel(const FoMarker *marker, const FoNode *node) {
  const FoNode *left = node + 1;
  const FoNode *right = fo_node_last_child(node);
  if (!fo_operation_of(node) || !(node->op & (FO_OP_ADD | FO_OP_SUB)) ||
      !fo_notes(marker, left)->may_be_known || !fo_notes(marker, right)->may_be_known)
    return false;
  double a;
  double b;
  return left == right || !fo_operation_literal(left, &a) || !fo_operation_literal(right, &b) ||
         a == (node->op & FO_OP_SUB ? b : -b);
}

/* The declaration of the variable that the lvalue is, or is part of. */
static FoNode *variable_of(const FoMarker *marker, const FoNode *place) {
  place = fo_node_strip(place);
  if (place->kind == FO_SUBSCRIPT_EXPR || (place->kind == FO_MEMBER_EXPR && place->size > 1))
    return variable_of(marker, place + 1);
  return place->target && fo_node_holds(marker->root, place->target) ? place->target : NULL;
}

static bool is_given_constant(const FoMarker *marker, const FoNode *parameter) {
  const FoNode *function = parameter->parent;
  if (!fo_type_is_floating(parameter->type) || !function || !function->decl ||
      !fo_kind_is_function(function->kind))
    return false;
  /* To read every definition costs too much in C++, where headers hold so many. */
  if (marker->facts->unit->is_cxx)
    fo_summaries_explore(marker->facts->summaries);
  else
    fo_summaries_all(marker->facts->summaries);
  const FoSummary *summary = fo_summaries_get(marker->facts->summaries, function->decl);
  unsigned index = 0;
  return g_ptr_array_find((GPtrArray *)fo_decl_parameters(function->decl), parameter->decl,
                          &index) &&
         index < 32 && (summary->constant_parameters >> index & 1);
}

static bool may_be_known(const FoMarker *marker, const FoNode *node, bool all, bool any) {
  switch (node->kind) {
  case FO_PARAM_DECL:
    return is_given_constant(marker, node);
  case FO_NAME_EXPR:
  case FO_SUBSCRIPT_EXPR:
  case FO_MEMBER_EXPR:
    if (fo_type_is_volatile(node->type))
      return false;
    if (variable_of(marker, node))
      return fo_notes(marker, variable_of(marker, node))->may_be_known;
    return node->kind == FO_NAME_EXPR ? fo_node_fold(node).kind : fo_member_has_default(node);
  case FO_VAR_DECL:
  case FO_INIT_LIST_EXPR:
  case FO_CONDITIONAL_OPERATOR:
    return any;
  case FO_CALL_EXPR:
    return false;
  default:
    if (fo_node_is_cast(node) || fo_node_is_binary(node, FO_OP_ASSIGN | FO_OP_COMMA))
      return node->size > 1 && fo_notes(marker, fo_node_last_child(node))->may_be_known;
    /* An earlier rewrite has judged what it fenced. */
    return all && !fo_node_fence(node) && !may_cancel(marker, node) &&
           !fo_operands_is_flt_rounds(marker, (FoNode *)node);
  }
}

void fo_folding_find(FoMarker *marker, FoNode *node) {
  bool all = true;
  bool any = false;
  FO_FOR_CHILDREN (child, node) {
    fo_folding_find(marker, child);
    all &= fo_notes(marker, child)->may_be_known;
    any |= fo_notes(marker, child)->may_be_known;
  }
  bool is_value =
      fo_kind_is_expression(node->kind) || node->kind == FO_VAR_DECL || node->kind == FO_PARAM_DECL;
  fo_notes(marker, node)->may_be_known = is_value && may_be_known(marker, node, all, any);
  FoNode *variable = fo_node_is_binary(node, FO_OP_ASSIGN) ? variable_of(marker, node + 1) : NULL;
  if (variable)
    fo_notes(marker, variable)->may_be_known |= fo_notes(marker, node)->may_be_known;
}

static bool shows_sign(const FoNode *value) {
  const FoNode *user = fo_node_user(value);
  bool is_condition =
      user->kind == FO_IF_STMT || user->kind == FO_CONDITIONAL_OPERATOR || fo_node_is_loop(user);
  return fo_node_is_write(value) ||
         !((is_condition && fo_node_holds(user + 1, value)) || fo_node_is_unary(user, FO_OP_NOT) ||
           fo_node_is_binary(user, FO_OPS_COMPARISON | FO_OP_AND | FO_OP_OR));
}

bool fo_folding_is_wrong(const FoMarker *marker, const FoNode *node) {
  if (may_cancel(marker, node))
    return !fo_fence_written(node) && shows_sign(node);
  if (!fo_notes(marker, node + 1)->may_be_known && !fo_type_is_const(fo_node_strip(node + 1)->type))
    return false;
  const FoNode *user = node->parent;
  while (fo_kind_is_expression(user->kind) && user->kind != FO_INIT_LIST_EXPR)
    user = user->parent;
  return user->kind == FO_INIT_LIST_EXPR && !isfinite(fo_node_fold(node).value);
}

/* Whether the statement around the node does not itself come from a macro. */
static bool is_in_written_statement(FoNode *node) {
  while (node->parent && node->parent->kind != FO_COMPOUND_STMT)
    node = node->parent;
  if (!node->parent)
    return false;

  const FoToken *end = &node->tree->source->tokens[fo_statement_last_token(node)];
  return !end->call && !end->stands_for_call;
}

/* As a rule -i keeps macro calls, and turns the optimiser off. But LLVM folds this even then. */
bool fo_folding_opens_macro(FoMark mark) {
  FoSource *source = mark.node->tree->source;
  const FoNode *user = fo_node_user(mark.node);
  double a;
  double b;
  if (!source->config->in_place || mark.fence != FO_FENCE_ALWAYS ||
      !fo_node_is_binary(user, FO_OP_ADD | FO_OP_SUB) || !fo_operation_literal(user + 1, &a) ||
      !fo_operation_literal(fo_node_last_child(user), &b) || a != (user->op & FO_OP_SUB ? b : -b))
    return false;
  if (!is_in_written_statement(mark.node))
    return false;
  FoMacroCall *call = fo_node_obstacle(mark.node);
  const FoMacro *macro = call ? fo_macro_called(source->unit, fo_macro_call_outermost(call)) : NULL;
  return !call || (macro && !fo_macro_may_differ(source->unit, macro) &&
                   !fo_macro_varies(source, &source->tokens[call->first], NULL));
}
