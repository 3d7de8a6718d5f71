/* Prints the plan that the rewrite follows. */
#include "report/explain.h"
#include "vector/vector.h"

static const char *const PASSINGS[] = {
    [FO_BY_VALUE] = "by value",
    [FO_IN_OUT] = "by value and returned",
    [FO_OUT] = "returned",
    [FO_PRIVATE] = "not passed",
    [FO_AS_ARRAY] = "as an array",
    [FO_BY_POINTER] = "by pointer",
    [FO_BY_REFERENCE] = "by reference",
    [FO_HOISTED] = "moved to file scope",
};

void fo_explain_at(GPtrArray *diagnostics, FoSeverity severity, const char *rule, FoSource *source,
                   unsigned offset, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  fo_source_locate(source, offset,
                   fo_diagnostics_add(diagnostics, severity, rule, source->path, "%s", message));
}

void fo_explain_system_header(FoSource *source, FoTarget target, GPtrArray *diagnostics) {
  if (source->tokens && (target.gcc || !target.clang_is_strict))
    FO_FOR_DIRECTIVES (pragma, source, ((FoSpan){0, source->size}))
      if (fo_pragmas_strict_within(source, pragma->span)) {
        fo_explain_at(diagnostics, FO_WARNING, "header", source, pragma->span.begin,
                      "left as it is: this is a system header, and GCC ignores its pragma; include "
                      "its folder with -I, not -isystem");
        return;
      }
}

static const char *describe_captures(FoArena *arena, const FoOutline *outline) {
  GString *text = fo_arena_string(arena);
  for (FoPassing passing = 0; passing < G_N_ELEMENTS(PASSINGS); passing++) {
    const char *separator = NULL;
    FO_FOR_EACH (FoCapture, capture, outline->captures) {
      if (capture->passing != passing)
        continue;
      if (!separator)
        g_string_append_printf(text, "; %s: ", PASSINGS[passing]);
      g_string_append_printf(text, "%s%s", separator ? separator : "", capture->variable->name);
      if (passing == FO_BY_POINTER || passing == FO_BY_REFERENCE)
        g_string_append_printf(text, " (%s)", capture->why);
      separator = ", ";
    }
  }
  return text->len ? text->str : "; no captures";
}

void fo_outlined_free(void *outlined) {
  FoOutlined *entry = outlined;
  g_free(entry->host);
  g_free(entry->function);
  g_free(entry->path);
  g_free(entry);
}

static void record(const FoOutput *output, const FoRegionPlan *region, bool frees_host,
                   FoResult *result) {
  FoSpan span = fo_node_span(region->region->node);
  FoPlace first = fo_source_place(output->source, span.begin);
  FoOutlined outlined = {g_strdup(output->plan->function->name),
                         g_strdup(g_hash_table_lookup(output->functions, region->outline)),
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
  const char *name = g_hash_table_lookup(output->functions, region->outline);
  if (region->is_refusal) {
    fo_explain_at(diagnostics, FO_WARNING, reason.rule, source, offset, "block left in place: %s",
                  reason.message);
    if (reason.offset != offset && reason.offset != fo_node_span(region->region->node).begin)
      fo_explain_at(diagnostics, FO_NOTE, reason.rule, source, reason.offset, "the cause is here");
  } else if (region->action == FO_OUTLINE) {
    fo_explain_at(diagnostics, FO_REMARK, reason.rule, source, offset, "outlined into %s%s%s: %s%s",
                  name ? "'" : "", name ? name : "a lambda", name ? "'" : "", reason.message,
                  describe_captures(output->arena, region->outline));
  } else {
    fo_explain_at(diagnostics, FO_REMARK, reason.rule, source, offset, "%s: %s",
                  region->action == FO_LEAVE ? "left in place" : "fenced in line", reason.message);
  }
}

static void explain_whole(const FoOutput *output, GPtrArray *diagnostics) {
  const FoPlan *plan = output->plan;
  const FoFunction *function = plan->function;
  unsigned offset = function->pragma
                        ? function->pragma->span.begin
                        : output->source->tokens[fo_node_name_token(function->node)].span.begin;
  unsigned count = plan->fences->len;
  fo_explain_at(diagnostics, FO_REMARK, "whole-function", output->source, offset,
                "all of '%s' is strict, so there is no host to free; %u fence%s added",
                function->name, count, count == 1 ? "" : "s");
}

static void explain_loop(const FoOutput *output, const FoLoopPlan *loop, GPtrArray *diagnostics) {
  FoSource *source = output->source;
  unsigned offset = fo_node_span(loop->node).begin;
  unsigned count = loop->vector   ? loop->vector->overlaps->len
                   : loop->exacts ? loop->exacts->len
                                  : 0;
  const char *plural = count == 1 ? "" : "s";
  if (loop->vector) {
    fo_explain_at(diagnostics, FO_REMARK, "loop-widened", source, offset,
                  "loop widened to SIMD, with %u overlap check%s%s", count, plural,
                  loop->vector->branches->len ? ", until its branch is taken" : "");
    return;
  }
  fo_explain_at(diagnostics, FO_REMARK, "loop-not-widened", source, offset,
                "loop not widened: %s%s", loop->reason.message,
                count ? fo_arena_printf(output->arena, "; %u constant%s simplified", count, plural)
                      : "");
  if (fo_source_line_start(source, loop->reason.offset) != fo_source_line_start(source, offset))
    fo_explain_at(diagnostics, FO_NOTE, "loop-not-widened", source, loop->reason.offset,
                  "the cause is here");
}

void fo_explain_plan(const FoOutput *output, FoResult *result) {
  const FoPlan *plan = output->plan;
  bool frees_host = fo_plan_frees_host(plan);
  const FoRegion *previous = NULL;
  if (plan->function->is_strict)
    explain_whole(output, result->diagnostics);
  FO_FOR_EACH (FoRegionPlan, region, plan->regions) {
    explain_region(output, region, result->diagnostics);
    if (region->action != FO_LEAVE && region->region != previous)
      record(output, region, frees_host, result);
    previous = region->region;
  }
  FO_FOR_EACH (FoLoopPlan, loop, plan->loops)
    explain_loop(output, loop, result->diagnostics);
  if (plan->fallback.rule)
    fo_explain_at(result->diagnostics, FO_WARNING, "unoptimised", output->source,
                  plan->fallback.offset, "cannot fence '%s'%s: %s", plan->function->name,
                  output->emitter->target.gcc ? ", so GCC will compile it without optimisation"
                                              : "",
                  plan->fallback.message);
}
