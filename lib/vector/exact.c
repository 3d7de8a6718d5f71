/* Simplifications that hold in every mode and raise the same flags, which Clang does not make in
 * strict code. They are made in loops only: elsewhere they would not repay the change of text. */
#include "vector/write.h"

static bool is_float_or_double(FoTypeKind type) {
  return type == FO_TYPE_FLOAT || type == FO_TYPE_DOUBLE;
}

/* A literal that is written another way, with the same result and flags in every mode. */
typedef struct {
  FoNode *literal;
  double value;
  FoTypeKind type;
  FoNode *division; /* If not NULL, it becomes a multiplication. */
} Exact;

/* What uses the value, past parentheses and signs. A written cast is a user: the literal in
 * `x / (int)2` cannot become 0.5. */
static FoNode *user_of(FoNode **value) {
  FoNode *user = (*value)->parent;
  while (user->kind == FO_PAREN_EXPR || fo_node_is_unary(user, FO_OP_MINUS) ||
         (fo_node_is_implicit(user) && user->type->kind == (*value)->type->kind)) {
    *value = user;
    user = user->parent;
  }
  return user;
}

/* Whether a product in the place of `quotient` is sure not to be fused with a sum. */
static bool stays_apart(FoNode *quotient) {
  const FoNode *user = user_of(&quotient);
  FoOperation operation = fo_operation_of(user);
  if (operation == FO_ARITHMETIC || operation == FO_COMPOUND)
    return !(user->op & (FO_OP_ADD | FO_OP_SUB));
  if (user->kind == FO_CALL_EXPR)
    return user->decl && !g_str_has_prefix(fo_decl_name(user->decl), "__");
  return operation || user->kind == FO_VAR_DECL || user->kind == FO_RETURN_STMT ||
         fo_node_is_binary(user, FO_OP_ASSIGN);
}

static bool is_written_out(const FoNode *node, unsigned token) {
  return !node->tree->source->tokens[token].call;
}

static unsigned sign_of(FoNode *division) {
  return fo_source_live_token(division->tree->source,
                              fo_node_first_token(fo_node_last_child(division)) - 1, -1);
}

/* A fence rewrites the sign of `/=` in its own way. */
static bool can_multiply(const FoFacts *facts, FoNode *division, FoNode *divisor) {
  FoOperation operation = fo_operation_of(division);
  if ((operation != FO_ARITHMETIC && operation != FO_COMPOUND) || divisor == division + 1 ||
      division->op != FO_OP_DIV || !is_float_or_double(division->type->kind))
    return false;
  FoSource *source = division->tree->source;
  unsigned sign = sign_of(division);
  return is_written_out(division, sign) && fo_token_is_one_of(&source->tokens[sign], "/ /=") &&
         (operation == FO_ARITHMETIC
              ? stays_apart(division)
              : !facts->config->gcc && fo_node_is_discarded(division) && !facts->config->openmp);
}

static Exact simplify(const FoFacts *facts, FoNode *literal) {
  Exact exact = {.literal = literal};
  FoNode *value = literal;
  FoNode *user = user_of(&value);
  bool is_integer = literal->kind == FO_INTEGER_LITERAL;
  bool is_converted = fo_node_is_implicit(user) && fo_operation_of(user) == FO_EXACT_CONVERSION;
  if (!fo_operation_literal(literal, &exact.value) || (is_integer && !is_converted) ||
      (is_integer && literal->type->kind != FO_TYPE_INT) ||
      (is_integer && value != literal && exact.value == 0))
    return (Exact){0};
  if (is_converted) {
    value = user;
    user = user_of(&value);
  }
  exact.type = value->type->kind;
  /* Elsewhere in C++, the type of a literal may choose a function or a template. */
  bool is_operand = fo_operation_is_real(fo_operation_of(user)) && !fo_node_is_implicit(user) &&
                    (user->kind == FO_BINARY_OPERATOR || user->kind == FO_COMPOUND_ASSIGNMENT);
  if (!is_operand || !is_float_or_double(exact.type))
    return (Exact){0};
  if (fo_loop_has_reciprocal(exact.value) && can_multiply(facts, user, value)) {
    exact.division = user;
    exact.value = 1 / exact.value;
  }
  return exact.division || is_integer ? exact : (Exact){0};
}

GPtrArray *fo_exact_find(const FoFacts *facts, const FoCode *code, FoNode *loop) {
  GPtrArray *exacts = fo_arena_list(loop->tree->arena);
  /* GCC makes them by itself. In place, the other operand may get another type one day. */
  if (!facts->config->clang || facts->config->in_place || !facts->unit->target.clang_is_strict)
    return exacts;
  FO_FOR_SUBTREE (node, loop) {
    if (node != loop && fo_node_is_loop(node))
      node = fo_node_skip(node);
    else if ((node->kind == FO_INTEGER_LITERAL || node->kind == FO_FLOATING_LITERAL) &&
             fo_node_is_placed(node) && is_written_out(node, fo_node_name_token(node))) {
      Exact exact = simplify(facts, node);
      if (exact.literal && !fo_regions_state(code, node).round)
        g_ptr_array_add(exacts, memcpy(FO_NEW(loop->tree->arena, Exact), &exact, sizeof exact));
    }
  }
  return exacts;
}

void fo_exact_write(FoOutput *output, const GPtrArray *exacts) {
  FoEditor *editor = output->editor;
  const FoToken *tokens = output->source->tokens;
  FO_FOR_EACH (Exact, exact, exacts) {
    /* It goes inside any fence around the literal. */
    fo_edit_span(editor, tokens[fo_node_name_token(exact->literal)].span, FO_LAYER_NAME,
                 fo_text_of(editor, "%s", fo_value_literal(output, exact->value, exact->type)));
    const FoToken *sign = exact->division ? &tokens[sign_of(exact->division)] : NULL;
    if (sign)
      fo_edit_span(editor, sign->span, FO_LAYER_LOOP,
                   fo_text_of(editor, "%s", sign->length == 1 ? "*" : "*="));
  }
}
