/* Says which changes of mode are gone, and what keeps the others. */
#include "scalar/path.h"

static const char *describe(FoArena *arena, const FoPath *path) {
  unsigned before = path->code->environment.switches;
  if (path->method == FO_BY_HOISTING)
    return fo_arena_printf(arena, "%u change%s of mode in each iteration moved out of the loop",
                           before, before == 1 ? "" : "s");
  if (path->method == FO_BY_MERGING)
    return fo_arena_printf(arena, "%u changes of mode merged into %u", before, path->switches);
  return fo_arena_printf(arena, "%u changes of mode removed: results are corrected by their errors",
                         before);
}

/* What stopped a longer stretch, or a loop, may lie in one that has been served after all. */
static bool is_served(const FoScalarPlan *scalar, unsigned offset) {
  FO_FOR_EACH (FoStretch, stretch, scalar->stretches)
    if (fo_node_span(stretch->first).begin <= offset && offset < fo_node_span(stretch->last).end)
      return true;
  return false;
}

void fo_scalar_explain(const FoOutput *output, const FoScalarPlan *scalar, GPtrArray *diagnostics) {
  FO_FOR_EACH (FoStretch, stretch, scalar->stretches)
    fo_explain_at(diagnostics, FO_REMARK, "switches-removed", output->source,
                  fo_node_span(stretch->first).begin, "%s",
                  describe(output->arena, stretch->paths->pdata[0]));
  FO_FOR_EACH (FoNode, call, scalar->calls)
    fo_explain_at(diagnostics, FO_REMARK, "switches-removed", output->source,
                  fo_node_span(call).begin, "%s", fo_call_describe(call));
  for (unsigned i = 0; i < scalar->obstacles->len; i++) {
    FoReason obstacle = g_array_index(scalar->obstacles, FoReason, i);
    if (!is_served(scalar, obstacle.offset))
      fo_explain_at(diagnostics, FO_REMARK, "switches-kept", output->source, obstacle.offset,
                    "changes of mode kept: %s", obstacle.message);
  }
}
