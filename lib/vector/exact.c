/* Simplifications that hold in every mode and raise the same flags, which Clang does not make in
 * strict code. They are made in loops only: elsewhere they would not repay the change of text. */
#include "facts/operations.h"
#include "vector/vector.h"

/* What uses the value, past parentheses, signs and casts that change nothing. */
static FoNode *user_of(FoNode **value) {
  FoNode *user = (*value)->parent;
  while (user->kind == CXCursor_ParenExpr || fo_node_is_unary(user, CXUnaryOperator_Minus) ||
         ((user->is_implicit || user->kind == CXCursor_CStyleCastExpr) &&
          fo_lanes_type(user) == fo_lanes_type(*value))) {
    *value = user;
    user = user->parent;
  }
  return user;
}

/* Whether a product in the place of `quotient` is sure not to be fused with a sum. */
static bool stays_apart(const FoPlanner *planner, FoNode *quotient) {
  const FoNode *user = user_of(&quotient);
  FoOperation operation = fo_operation_of(user);
  if (operation == FO_ARITHMETIC || operation == FO_COMPOUND)
    return !strchr("+-", *fo_lanes_sign(user));
  if (user->kind == CXCursor_CallExpr) {
    const FoSummary *callee = fo_summaries_of_call(planner->summaries, user);
    return callee && !g_str_has_prefix(callee->name, "__");
  }
  return operation || user->kind == CXCursor_VarDecl || user->kind == CXCursor_ReturnStmt ||
         fo_node_is_binary(user, CXBinaryOperator_Assign);
}

static bool is_written_out(const FoNode *node, unsigned token) {
  return !node->tree->source->tokens[token].call;
}

/* A fence rewrites the sign of `/=` in its own way. */
static bool can_multiply(const FoPlanner *planner, FoNode *division, FoNode *divisor) {
  FoOperation operation = fo_operation_of(division);
  if ((operation != FO_ARITHMETIC && operation != FO_COMPOUND) || divisor == division + 1 ||
      *fo_lanes_sign(division) != '/' || !fo_lanes_is_real(fo_lanes_type(division)))
    return false;
  FoSource *source = division->tree->source;
  unsigned sign = fo_source_live_token(source, fo_node_first_token(divisor) - 1, -1);
  return is_written_out(division, sign) && fo_token_is_one_of(&source->tokens[sign], "/ /=") &&
         (operation == FO_ARITHMETIC
              ? stays_apart(planner, division)
              : !planner->target.gcc && fo_operation_is_discarded(division) &&
                    !planner->unit->parser->openmp);
}

static FoExact simplify(const FoPlanner *planner, FoNode *literal) {
  FoExact exact = {.literal = literal};
  FoNode *value = literal;
  FoNode *user = user_of(&value);
  bool is_integer = literal->kind == CXCursor_IntegerLiteral;
  bool is_converted = user->is_implicit && fo_operation_of(user) == FO_EXACT_CONVERSION;
  if (!fo_operation_literal(literal, &exact.value) || (is_integer && !is_converted) ||
      (is_integer && fo_lanes_type(literal) != CXType_Int) ||
      (is_integer && value != literal && exact.value == 0))
    return (FoExact){0};
  if (is_converted) {
    value = user;
    user = user_of(&value);
  }
  exact.type = fo_lanes_type(value);
  /* Elsewhere in C++, the type of a literal may choose a function or a template. */
  bool is_operand =
      fo_operation_is_real(fo_operation_of(user)) && !user->is_implicit &&
      (user->kind == CXCursor_BinaryOperator || user->kind == CXCursor_CompoundAssignOperator);
  if (!is_operand || !fo_lanes_is_real(exact.type))
    return (FoExact){0};
  if (fo_lanes_has_reciprocal(exact.value) && can_multiply(planner, user, value)) {
    exact.division = user;
    exact.value = 1 / exact.value;
  }
  return exact.division || is_integer ? exact : (FoExact){0};
}

GPtrArray *fo_exact_find(const FoPlanner *planner, const FoCode *code, FoNode *loop) {
  GPtrArray *exacts = fo_arena_list(loop->tree->arena);
  /* GCC makes them by itself. */
  if (!planner->target.clang || !planner->target.clang_is_strict)
    return exacts;
  FO_FOR_SUBTREE (node, loop) {
    if (node != loop && fo_node_is_loop(node))
      node = fo_node_skip(node);
    else if ((node->kind == CXCursor_IntegerLiteral || node->kind == CXCursor_FloatingLiteral) &&
             fo_node_is_placed(node) && is_written_out(node, fo_node_name_token(node))) {
      FoExact exact = simplify(planner, node);
      if (exact.literal && !fo_regions_state(code, node).round)
        g_ptr_array_add(exacts, memcpy(FO_NEW(loop->tree->arena, FoExact), &exact, sizeof exact));
    }
  }
  return exacts;
}
