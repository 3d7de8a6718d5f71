/* The rules on the bounds of strict code: a mode that outlasts its block, and an access in a block
 * that turns the pragma off. */
#include "lint/lint.h"

static void report_leak(FoLinter *linter, const FoFunction *function, const FoHazard *hazard) {
  bool is_end = hazard->node == hazard->region->node;
  FoSpan span = fo_node_span(hazard->node);
  fo_lint_add(linter, hazard->node->tree->source, "mode-not-restored",
              is_end ? span.end - 1 : span.begin,
              "%s with the mode changed, and the rest of '%s' is compiled for the default mode; "
              "restore the mode first, or move the pragma to the top of the function",
              is_end ? "the block can end" : "this leaves the block", function->name);
}

/* The analysis takes a region as a whole, though a block in it may turn the pragma off. */
static void check_switched_off(FoLinter *linter, const FoFunction *function) {
  FO_FOR_SUBTREE (node, function->body)
    if (node->kind == FO_CALL_EXPR && !node->is_unevaluated &&
        fo_role_uses_environment(fo_summaries_role(linter->summaries, node)) &&
        (function->is_strict || fo_regions_at(function, node)) &&
        !fo_state_is_strict(fo_regions_state(function->code, node)))
      fo_lint_add(linter, node->tree->source, FO_OUTSIDE_RULE, fo_node_span(node).begin,
                  "'%s' changes or tests the floating-point environment where the pragma is "
                  "turned off; move the call out of this block",
                  fo_node_name(node));
}

bool fo_lint_environment(FoLinter *linter, const FoFunction *function) {
  check_switched_off(linter, function);
  const GArray *hazards =
      function->regions->len > 0 ? fo_interpreter_hazards(linter->interpreter, function) : NULL;
  unsigned before = linter->findings->len;
  for (unsigned i = 0; hazards && i < hazards->len; i++)
    if (g_array_index(hazards, FoHazard, i).kind == FO_MODE_LEAKS)
      report_leak(linter, function, &g_array_index(hazards, FoHazard, i));
  return linter->findings->len > before;
}
