/* Finds the operations that Clang folds wrongly even in strict code, so that they need fences under
 * every compiler. It folds 0.0 / 0.0 in an automatic aggregate, and the flag is lost (C17 F.8.5).
 * And once it has learnt that x and y are the same constant it makes `x - y` +0, which is wrong
 * when rounding downward. */
#include "fence/runs.h"
#include "syntax/macro.h"
#include <math.h>

static bool shows_sign(const FoNode *value) {
  const FoNode *user = fo_node_user(value);
  bool is_condition =
      user->kind == FO_IF_STMT || user->kind == FO_CONDITIONAL_OPERATOR || fo_node_is_loop(user);
  return fo_node_is_write(value) ||
         !((is_condition && fo_node_holds(user + 1, value)) || fo_node_is_unary(user, FO_OP_NOT) ||
           fo_node_is_binary(user, FO_OPS_COMPARISON | FO_OP_AND | FO_OP_OR));
}

static bool cancels_literals(const FoNode *sum) {
  double a;
  double b;
  return fo_node_is_binary(sum, FO_OP_ADD | FO_OP_SUB) && fo_operation_literal(sum + 1, &a) &&
         fo_operation_literal(fo_node_last_child(sum), &b) && a == (sum->op & FO_OP_SUB ? b : -b);
}

static bool is_kept_in_macro(FoNode *node) {
  return node->tree->config->in_place && fo_node_is_placed(node) && fo_node_obstacle(node);
}

/* An earlier rewrite has judged a sum that it fenced, unless that is in the body of a macro. */
static bool may_lose_sign(const FoMarker *marker, const FoNode *sum) {
  return fo_known_may_cancel(marker, sum) && shows_sign(sum) &&
         (!fo_fence_written(sum) || is_kept_in_macro((FoNode *)sum));
}

/* A fence between a product and its sum would stop their fusing, so its factors are hidden. */
static const FoNode *product_in(const FoNode *sum) {
  FO_FOR_CHILDREN (operand, (FoNode *)sum) {
    const FoNode *term = fo_node_strip(operand);
    while (fo_node_is_unary(term, FO_OP_MINUS | FO_OP_PLUS))
      term = fo_node_strip(term + 1);
    if (fo_node_is_binary(term, FO_OP_MUL) && fo_operation_of(term) == FO_ARITHMETIC)
      return term;
  }
  return NULL;
}

/* The operand whose hiding keeps the sum from being folded: the shortest that is no constant, if
 * there is such. NULL if FENV_UNFOLDED does not suit it. That cannot see what only a link shows,
 * but in a loop a fence would cost too much. */
static FoNode *cheap_operand(const FoMarker *marker, FoNode *operation) {
  if (fo_marker_fence_at(marker, operation) > FO_FENCE ||
      !marker->facts->unit->target.clang_is_strict ||
      (marker->facts->config->link_time && !marker->loop) || fo_node_is_increment(operation))
    return NULL;
  FoNode *chosen = NULL;
  FO_FOR_CHILDREN (operand, operation) {
    FoNode *value = fo_node_strip(operand);
    bool suits = (value->type->kind == FO_TYPE_FLOAT || value->type->kind == FO_TYPE_DOUBLE) &&
                 fo_type_same(value->type, operation->type) && fo_calls_can_wrap(value) &&
                 !fo_fence_holds_directive(value) && !fo_call_is_implicit(value) &&
                 !(fo_node_is_write(operation) && operand == operation + 1);
    if (suits && (!chosen || fo_operation_literal(chosen, &(double){0}) ||
                  (value->size < chosen->size && !fo_operation_literal(value, &(double){0}))))
      chosen = value;
  }
  return chosen;
}

static bool may_be_folded(const FoMarker *marker, const FoNode *node) {
  if (fo_known_may_cancel(marker, node))
    return may_lose_sign(marker, node) && !product_in(node);
  const FoNode *sum = fo_node_user(node);
  while (fo_node_is_unary(sum, FO_OP_MINUS | FO_OP_PLUS))
    sum = fo_node_user(sum);
  return node->op == FO_OP_MUL && product_in(sum) == node && may_lose_sign(marker, sum);
}

bool fo_folding_needs_fences(FoMarker *marker, FoNode *node) {
  if (may_be_folded(marker, node)) {
    /* No edit of an argument would suit all its uses, so this one is asked for, and fails. */
    FoNode *operand =
        is_kept_in_macro(node) && !cancels_literals(node) ? node : cheap_operand(marker, node);
    if (operand)
      fo_mark(marker, operand, FO_FORM_UNFOLD, FO_FENCE_ALWAYS);
    return !operand;
  }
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

static bool is_inexact_root(const FoNode *call) {
  double square;
  return call->kind == FO_CALL_EXPR && fo_is_one_of(fo_node_name(call), "sqrt sqrtf") &&
         fo_decl_is(call->decl, FO_IS_SYSTEM) &&
         fo_operation_literal(fo_node_last_child(call), &square) && square > 0 &&
         fma(sqrt(square), sqrt(square), -square) != 0;
}

static bool is_surely_folded(FoMark mark) {
  const FoNode *user = fo_node_user(mark.node);
  return cancels_literals(user) || (mark.fence == FO_FENCE_ALWAYS && is_inexact_root(user));
}

FoReason fo_folding_fault(const FoUnit *unit, FoMark mark) {
  if (!is_surely_folded(mark))
    return (FoReason){0};
  if (cancels_literals(fo_node_user(mark.node)) && fo_unit_user_matches(unit, "FE_DOWNWARD"))
    return fo_reason("wrong-result", mark.node,
                     "compilers make this difference of equal constants +0 where -0 is due, and -i "
                     "cannot fence it in this macro; use -o");
  if (is_inexact_root(fo_node_user(mark.node)) &&
      fo_unit_user_matches(unit, "FE_(DOWNWARD|UPWARD|TOWARDZERO)"))
    return fo_reason("wrong-result", mark.node,
                     "Clang rounds this root of a constant to nearest, and -i cannot fence it in "
                     "this macro; use -o");
  return (FoReason){0};
}

/* As a rule -i keeps macro calls, and turns the optimiser off. But these are folded even then. */
bool fo_folding_opens_macro(FoMark mark) {
  FoSource *source = mark.node->tree->source;
  if (!source->config->in_place || !is_surely_folded(mark) || !is_in_written_statement(mark.node))
    return false;
  FoMacroCall *call = fo_node_obstacle(mark.node);
  const FoMacro *macro = call ? fo_macro_called(source->unit, fo_macro_call_outermost(call)) : NULL;
  return !call || (macro && !fo_macro_may_differ(source->unit, macro) &&
                   !fo_macro_varies(source, &source->tokens[call->first], NULL));
}
