/* Judges whether an ordinary function may go wrong even though all that it is given is hidden, and
 * all that it gives back is fenced. */
#include "facts/conversions.h"
#include "facts/variables.h"
#include "strict/helpers.h"
#include "syntax/macro.h"

static bool is_branch(const FoNode *node) {
  return node->kind == FO_IF_STMT || node->kind == FO_SWITCH_STMT ||
         node->kind == FO_CONDITIONAL_OPERATOR || fo_node_is_binary(node, FO_OP_AND | FO_OP_OR);
}

/* The callee may convert it, and the compiler may know it. */
static bool passes_integer(FoSummaries *summaries, FoNode *call) {
  const FoSummary *callee =
      call->kind == FO_CALL_EXPR ? fo_summaries_of_call(summaries, call) : NULL;
  FO_FOR_CHILDREN (argument, call)
    if (callee && (callee->effects & FO_CONVERTS) && fo_type_is_integer(argument->type))
      return true;
  return false;
}

/* As in `2.0 / i`, where a compiler may unroll the loop that counts i. */
static bool converts_local(const FoNode *node) {
  if (fo_node_is_cast(node) && fo_type_is_floating(node->type))
    FO_FOR_SUBTREE (part, (FoNode *)node)
      if (part->kind == FO_NAME_EXPR && fo_decl_kind(part->decl) == FO_VAR_DECL &&
          fo_type_is_integer(part->type) && fo_type_is_integer(fo_node_last_child(node)->type))
        return true;
  return false;
}

/* Whether a compiler knows enough about the value to fold what is done with it. */
static bool is_known(const FoNode *node) {
  double value;
  if (converts_local(node) || (fo_operation_of(node) == FO_CONVERSION && !node->has_side_effects &&
                               fo_node_fold(node).kind))
    return true;
  /* Another initializer has just written it. */
  if (node->kind == FO_MEMBER_EXPR && node->tree->root->kind == FO_FIELD_DECL)
    return fo_member_has_default(node);
  if (node->kind == FO_NAME_EXPR)
    return fo_decl_is(node->decl, FO_HAS_STATIC_STORAGE) && !fo_type_is_volatile(node->type) &&
           !fo_type_is_integer(node->type);
  if (!fo_type_is_floating(node->type) || !fo_operation_literal(node, &value))
    return false;
  const FoNode *user = fo_node_user(node);
  return value == 0 || value == 1 || fo_operation_of(user) != FO_ARITHMETIC ||
         (fo_operation_literal(user + 1, &value) &&
          fo_operation_literal(fo_node_last_child(user), &value));
}

/* Whether a result, or a lane or a member of one, may never be read. Its flags are then lost.
 * Each wrapper of an intrinsic has lanes, and a pragma there slows all that a SIMD library does. */
static bool may_go_unused(const FoFacts *facts, const FoNode *node, bool computes) {
  if (node->kind == FO_VAR_DECL && fo_type_is_floating(node->type))
    return !(fo_variable_uses(node) & (FO_READS | FO_ESCAPES)) ||
           ((fo_variable_uses(node) & FO_ASSIGNS) && fo_node_initializer(node));
  return computes && !fo_node_is_write(node) &&
         ((facts->tests_flags && fo_type_is_vector(node->type)) ||
          fo_node_user(node)->kind == FO_INIT_LIST_EXPR ||
          (fo_type_is_floating(node->type) && fo_node_is_discarded(node)));
}

/* As in `pick(a / b, c)`. Once such a callee is inlined, the operation may sink into one arm. */
static bool may_be_ignored(FoSummaries *summaries, FoNode *call) {
  const FoSummary *callee =
      call->kind == FO_CALL_EXPR ? fo_summaries_of_call(summaries, call) : NULL;
  if (!callee || !callee->has_body || callee->role || callee->is_system)
    return false;
  g_autoptr(FoTree) tree = fo_tree_new(callee->definition, NULL);
  FO_FOR_SUBTREE (node, tree->root)
    if (is_branch(node) || fo_node_is_loop(node) ||
        (node->kind == FO_PARAM_DECL && fo_type_is_floating(node->type) &&
         !(fo_variable_uses(node) & (FO_READS | FO_ESCAPES))))
      return true;
  return false;
}

static bool operates(const FoTree *tree) {
  FO_FOR_SUBTREE (node, tree->root)
    if (fo_operation_is_real(fo_operation_of(node)))
      return true;
  return false;
}

/* The negation and the product may lie in two callees, as with expression templates. */
static bool may_move_sign(const FoSummary *function) {
  return (function->effects & FO_NEGATES) && (function->effects & FO_SCALES);
}

bool fo_fragile_is(const FoFacts *facts, const FoSummary *function) {
  FoSummaries *summaries = facts->summaries;
  if ((function->effects & FO_TOUCHES) || may_move_sign(function))
    return true;
  g_autoptr(FoTree) tree = fo_tree_new(function->definition, NULL);
  bool has_results = operates(tree);
  FO_FOR_SUBTREE (node, tree->root) {
    FoOperation operation = fo_operation_of(node);
    bool computes = fo_summaries_computes(summaries, node);
    if (is_known(node) || operation == FO_COMPARISON || may_go_unused(facts, node, computes) ||
        (fo_node_is_unary(node, FO_OP_MINUS) && fo_type_is_floating(node->type)) ||
        fo_dependent_operator(node).sign || is_branch(node) ||
        (computes && passes_integer(summaries, node)) ||
        (has_results && may_be_ignored(summaries, node)) ||
        fo_conversions_may_become_inexact(node) ||
        (node->kind == FO_CALL_EXPR && fo_summaries_role(summaries, node) == FO_INTEGER_MATH))
      return true;
  }
  FoSource *source = function->source;
  if (source && source->config->in_place && !source->is_system) {
    fo_source_scan(source);
    FO_FOR_TOKENS (token, source, function->body)
      if (fo_macro_varies(source, token, NULL))
        return true;
  }
  return false;
}

/* As in `log(10.0)`. */
static bool has_only_literals(FoNode *operation) {
  unsigned count = 0;
  FO_FOR_CHILDREN (operand, operation) {
    if (operation->kind == FO_CALL_EXPR && operand == operation + 1)
      continue;
    if (!fo_operation_literal(operand, &(double){0}))
      return false;
    count++;
  }
  return count > 0;
}

bool fo_fragile_is_surely(FoSummaries *summaries, const FoSummary *function) {
  if (may_move_sign(function))
    return true;
  g_autoptr(FoTree) tree = fo_tree_new(function->definition, NULL);
  FO_FOR_SUBTREE (node, tree->root)
    if (fo_summaries_computes(summaries, node) && has_only_literals(node) &&
        (node->kind != FO_CALL_EXPR || fo_summaries_role(summaries, node)))
      return true;
  return false;
}

bool fo_fragile_orders(const FoSummary *function) {
  g_autoptr(FoTree) tree = fo_tree_new(function->definition, NULL);
  FO_FOR_SUBTREE (node, tree->root)
    if (fo_operation_orders(node))
      return true;
  return false;
}
