/* Simplifications that hold in every mode and raise the same flags, which Clang does not make in
 * strict code. They are made in loops only: elsewhere they would not repay the change of text. */
#include "facts/operations.h"
#include "vector/vector.h"

/* What uses the value, past parentheses, signs and casts that change nothing. */
static FoNode *user_of(FoNode **value) {
  FoNode *user = (*value)->parent;
  while (user->kind == FO_PAREN_EXPR || fo_node_is_unary(user, FO_OP_MINUS) ||
         ((fo_node_is_implicit(user) || user->kind == FO_C_CAST_EXPR) &&
          user->type->kind == ((*value)->type)->kind)) {
    *value = user;
    user = user->parent;
  }
  return user;
}

/* Whether a product in the place of `quotient` is sure not to be fused with a sum. */
static bool stays_apart(const FoFacts *facts, FoNode *quotient) {
  const FoNode *user = user_of(&quotient);
  FoOperation operation = fo_operation_of(user);
  if (operation == FO_ARITHMETIC || operation == FO_COMPOUND)
    return !strchr("+-", *fo_lanes_sign(user));
  if (user->kind == FO_CALL_EXPR) {
    const FoSummary *callee = fo_summaries_of_call(facts->summaries, user);
    return callee && !g_str_has_prefix(callee->name, "__");
  }
  return operation || user->kind == FO_VAR_DECL || user->kind == FO_RETURN_STMT ||
         fo_node_is_binary(user, FO_OP_ASSIGN);
}

static bool is_written_out(const FoNode *node, unsigned token) {
  return !node->tree->source->tokens[token].call;
}

/* A fence rewrites the sign of `/=` in its own way. */
static bool can_multiply(const FoFacts *facts, FoNode *division, FoNode *divisor) {
  FoOperation operation = fo_operation_of(division);
  if ((operation != FO_ARITHMETIC && operation != FO_COMPOUND) || divisor == division + 1 ||
      *fo_lanes_sign(division) != '/' || !fo_lanes_is_real(division->type->kind))
    return false;
  FoSource *source = division->tree->source;
  unsigned sign = fo_source_live_token(source, fo_node_first_token(divisor) - 1, -1);
  return is_written_out(division, sign) && fo_token_is_one_of(&source->tokens[sign], "/ /=") &&
         (operation == FO_ARITHMETIC
              ? stays_apart(facts, division)
              : !facts->config->gcc && fo_node_is_discarded(division) && !facts->config->openmp);
}

static FoExact simplify(const FoFacts *facts, FoNode *literal) {
  FoExact exact = {.literal = literal};
  FoNode *value = literal;
  FoNode *user = user_of(&value);
  bool is_integer = literal->kind == FO_INTEGER_LITERAL;
  bool is_converted = fo_node_is_implicit(user) && fo_operation_of(user) == FO_EXACT_CONVERSION;
  if (!fo_operation_literal(literal, &exact.value) || (is_integer && !is_converted) ||
      (is_integer && literal->type->kind != FO_TYPE_INT) ||
      (is_integer && value != literal && exact.value == 0))
    return (FoExact){0};
  if (is_converted) {
    value = user;
    user = user_of(&value);
  }
  exact.type = value->type->kind;
  /* Elsewhere in C++, the type of a literal may choose a function or a template. */
  bool is_operand = fo_operation_is_real(fo_operation_of(user)) && !fo_node_is_implicit(user) &&
                    (user->kind == FO_BINARY_OPERATOR || user->kind == FO_COMPOUND_ASSIGNMENT);
  if (!is_operand || !fo_lanes_is_real(exact.type))
    return (FoExact){0};
  if (fo_lanes_has_reciprocal(exact.value) && can_multiply(facts, user, value)) {
    exact.division = user;
    exact.value = 1 / exact.value;
  }
  return exact.division || is_integer ? exact : (FoExact){0};
}

GPtrArray *fo_exact_find(const FoFacts *facts, const FoCode *code, FoNode *loop) {
  GPtrArray *exacts = fo_arena_list(loop->tree->arena);
  /* GCC makes them by itself. */
  if (!facts->config->clang || !facts->unit->target.clang_is_strict)
    return exacts;
  FO_FOR_SUBTREE (node, loop) {
    if (node != loop && fo_node_is_loop(node))
      node = fo_node_skip(node);
    else if ((node->kind == FO_INTEGER_LITERAL || node->kind == FO_FLOATING_LITERAL) &&
             fo_node_is_placed(node) && is_written_out(node, fo_node_name_token(node))) {
      FoExact exact = simplify(facts, node);
      if (exact.literal && !fo_regions_state(code, node).round)
        g_ptr_array_add(exacts, memcpy(FO_NEW(loop->tree->arena, FoExact), &exact, sizeof exact));
    }
  }
  return exacts;
}
