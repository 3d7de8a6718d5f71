/* Keeps products from being fused. GCC ignores FP_CONTRACT, and fuses a product with any sum that
 * it reaches, also in another statement or out of an inlined function. */
#include "fence/marks.h"

/* GCC makes a product of `pow(x, 2)`, and most of its intrinsics are plain operators. */
static bool may_give_product(FoSummaries *summaries, FoNode *call) {
  if (!fo_type_is_floating(call->type) || call->category != FO_PRVALUE)
    return false;
  const FoSummary *callee = fo_summaries_of_call(summaries, call);
  if (callee && callee->role)
    return fo_is_one_of(callee->family, "pow powi") || strstr(callee->name, "mul");
  return (callee && (callee->effects & FO_SCALES)) ||
         (fo_node_user(call)->op & (FO_OP_ADD | FO_OP_SUB));
}

static bool multiplies(FoSummaries *summaries, FoNode *node) {
  FoDependent operation = fo_dependent_operator(node);
  if (operation.sign)
    return operation.right && fo_is_one_of(operation.sign, "* *=");
  if (node->kind == FO_CALL_EXPR)
    return may_give_product(summaries, node);
  return (node->op == FO_OP_MUL && fo_operation_of(node)) ||
         g_strcmp0(fo_fold_operator(node), "*") == 0;
}

void fo_contraction_forbid(FoMarker *marker) {
  FO_FOR_SUBTREE (node, marker->root) {
    if (node->is_unevaluated || node->is_constant || !multiplies(marker->facts->summaries, node) ||
        !fo_node_is_placed(node) || (fo_node_function(node) ?: node->tree->root) != marker->root ||
        !fo_regions_state(marker->plan->function->code, node).forbids_fusing)
      continue;
    if (g_strcmp0(fo_dependent_operator(node).sign, "*=") == 0)
      fo_mark(marker, node, FO_FORM_STORE, FO_FENCE);
    else
      fo_mark_result(marker, node, FO_FENCE);
  }
}
