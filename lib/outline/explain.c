/* Tells the user what has happened to each region, and why. */
#include "outline/outline.h"
#include "outline/plan.h"

static const char *const PASSINGS[] = {
    [FO_BY_VALUE] = "by value",
    [FO_IN_OUT] = "by value and returned",
    [FO_OUT] = "returned",
    [FO_PRIVATE] = "not passed",
    [FO_AS_ARRAY] = "as an array",
    [FO_BY_ADDRESS] = "by pointer",
    [FO_HOISTED] = "moved to file scope",
};

static const char *describe_captures(FoArena *arena, const FoBoundary *boundary) {
  GString *text = fo_arena_string(arena);
  for (FoPassing passing = 0; passing < G_N_ELEMENTS(PASSINGS); passing++) {
    const char *separator = NULL;
    FO_FOR_EACH (FoCapture, capture, boundary->captures) {
      if (capture->passing != passing)
        continue;
      if (!separator)
        g_string_append_printf(text, "; %s: ",
                               passing == FO_BY_ADDRESS && boundary->lambda ? "by reference"
                                                                            : PASSINGS[passing]);
      g_string_append_printf(text, "%s%s", separator ? separator : "", capture->variable->name);
      if (passing == FO_BY_ADDRESS)
        g_string_append_printf(text, " (%s)", capture->why);
      separator = ", ";
    }
  }
  return text->len ? text->str : "; no captures";
}

static const FoBoundary *boundary_of(const FoRegionPlan *region) {
  return ((const FoChoice *)region)->boundary;
}

static void record(const FoOutput *output, const FoRegionPlan *region, bool frees_host,
                   FoResult *result) {
  FoSpan span = fo_node_span(region->region->node);
  FoPlace first = fo_source_place(output->source, span.begin);
  FoOutlined outlined = {g_strdup(output->function->name),
                         g_strdup(boundary_of(region) ? boundary_of(region)->name : NULL),
                         region->action == FO_FENCE_IN_LINE,
                         frees_host,
                         g_strdup(first.path),
                         first.line,
                         fo_source_place(output->source, span.end - 1).line};
  g_ptr_array_add(result->outlined, g_memdup2(&outlined, sizeof outlined));
}

static void explain_region(const FoOutput *output, const FoRegionPlan *region,
                           GPtrArray *diagnostics) {
  FoReason reason = region->reason;
  FoSource *source = output->source;
  unsigned offset = region->pragma->span.begin;
  const char *name = boundary_of(region) ? boundary_of(region)->name : NULL;
  /* The user cannot mend a block that --strict has made. */
  if (region->is_refusal && !(output->config->strict == FO_STRICT_USED &&
                              fo_source_is_added(source, region->pragma->span))) {
    fo_explain_at(diagnostics, FO_WARNING, reason.rule, source, offset, "block left in place: %s",
                  reason.message);
    if (reason.offset != offset && reason.offset != fo_node_span(region->region->node).begin)
      fo_explain_at(diagnostics, FO_NOTE, reason.rule, source, reason.offset, "the cause is here");
  } else if (region->action == FO_OUTLINE) {
    fo_explain_at(diagnostics, FO_REMARK, reason.rule, source, offset, "outlined into %s%s%s: %s%s",
                  name ? "'" : "", name ? name : "a lambda", name ? "'" : "", reason.message,
                  describe_captures(output->arena, boundary_of(region)));
  } else {
    fo_explain_at(diagnostics, FO_REMARK, reason.rule, source, offset, "%s: %s",
                  region->action == FO_LEAVE ? "left in place" : "fenced in line", reason.message);
  }
}

void fo_outline_explain(const FoOutput *output, FoResult *result) {
  const FoPlan *plan = output->plan;
  bool frees_host = fo_plan_frees_host(plan);
  const FoRegion *previous = NULL;
  FO_FOR_EACH (FoRegionPlan, region, plan->regions) {
    explain_region(output, region, result->diagnostics);
    if (region->action != FO_LEAVE && region->region != previous)
      record(output, region, frees_host, result);
    previous = region->region;
  }
}
