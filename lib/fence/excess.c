/* Finds the values that a fence would round, where the compiler keeps excess precision. */
#include "fence/marks.h"
#include "syntax/macro.h"
#include <math.h>

/* On the x87, ISO C has a value keep its extra bits until a cast or an assignment (C17 6.3.1.8). */
static bool keeps_excess(const FoFacts *facts) {
  const FoMacro *method = fo_macro_named(facts->unit, "__FLT_EVAL_METHOD__");
  return facts->config->gcc && method && method->body->len == 1 &&
         g_str_equal(method->body->pdata[0], "2") &&
         (facts->config->standard_excess || fo_macro_named(facts->unit, "__STRICT_ANSI__"));
}

static bool passes_excess(const FoNode *node) {
  return fo_node_is_unary(node, FO_OP_MINUS | FO_OP_PLUS) || fo_node_is_binary(node, FO_OP_COMMA) ||
         node->kind == FO_CONDITIONAL_OPERATOR;
}

static bool may_have_excess(const FoNode *value) {
  double literal;
  value = fo_node_strip(value);
  if (!fo_type_is_floating(value->type) || fo_type_precision(value->type) > 53 ||
      fo_type_is_vector(value->type))
    return false;
  if (value->kind == FO_FLOATING_LITERAL)
    return !fo_operation_literal(value, &literal) ||
           literal != ldexp(trunc(ldexp(literal, 10)), -10);
  if (passes_excess(value))
    return may_have_excess(fo_node_last_child(value)) ||
           (value->kind == FO_CONDITIONAL_OPERATOR && may_have_excess(fo_node_child(value, 1)));
  return fo_operation_of(value) == FO_ARITHMETIC;
}

bool fo_excess_is_lost(const FoFacts *facts, const FoNode *node) {
  if (!keeps_excess(facts) || !may_have_excess(node))
    return false;
  const FoNode *user = fo_node_user(node);
  while (passes_excess(user))
    user = fo_node_user(user);
  return fo_operation_of(user) && !fo_node_is_cast(user);
}
