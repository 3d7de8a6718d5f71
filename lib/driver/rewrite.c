/* The rewrite, stage by stage. Start reading at `rewrite_unit`. */
#include "driver/driver.h"
#include "report/explain.h"
#include "syntax/macro.h"

/* Plans and edits each function of the item. False if a rewrite had to be given up. */
static bool try_item(FoRun *run, const FoPlanner *planner, FoEmitter *emitter, FoCode *code) {
  FoEditor editor = fo_editor_new(emitter->edits, code->item->source);
  g_autoptr(GPtrArray) outputs = g_ptr_array_new();
  FO_FOR_EACH (FoFunction, function, code->functions) {
    FoPlan *plan = fo_plan_function(planner, function, fo_attempts_vetoes(run, code->item));
    g_ptr_array_add(outputs, fo_emit_plan(emitter, &editor, plan));
  }
  if (!fo_attempts_finish(run, code->item, &editor))
    return false;
  FO_FOR_EACH (FoOutput, output, outputs) {
    fo_emit_accept(output);
    fo_explain_plan(output, run->result);
  }
  return true;
}

static void rewrite_source(FoRun *run, const FoPragmas *pragmas, const FoPlanner *planner,
                           FoEmitter *emitter, FoSource *source) {
  if (source->is_system)
    fo_explain_system_header(source, planner->target, run->result->diagnostics);
  const char *problem = source->items->len > 0 ? fo_headers_problem(source) : NULL;
  FO_FOR_EACH (FoItem, item, source->items) {
    bool may_hold_function = fo_kind_is_function(item->cursor.kind) || source->unit->is_cxx;
    if (!may_hold_function || !fo_pragmas_concern(pragmas, item) || run->result->failed)
      continue;
    if (problem) {
      fo_explain_at(run->result->diagnostics, FO_WARNING, "header", source, item->span.begin,
                    "left as it is: %s", problem);
      continue;
    }
    FoCode *code = fo_regions_find(pragmas, item);
    g_autoptr(FoTree) tree = code->tree;
    if (tree->is_too_deep) {
      fo_run_too_deep(run, item);
      continue;
    }
    fo_regions_add_member(code);
    while (!try_item(run, planner, emitter, code))
      continue;
  }
}

/* Whether there is anything that the tool can do. */
static bool check_unit(FoRun *run, FoUnit *unit, FoTarget target) {
  GPtrArray *diagnostics = run->result->diagnostics;
  const char *conflict = fo_prelude_conflict(unit);
  if (conflict)
    fo_diagnostics_add(diagnostics, FO_ERROR, "reserved-name", run->request->path,
                       "the source defines the macro '%s', which the output needs; rename it",
                       conflict);
  else if (target.no_environment)
    fo_diagnostics_add(
        diagnostics, FO_WARNING, "no-environment", run->request->path,
        "the target, %s, has no rounding modes or exception flags, so the pragmas can have no "
        "effect and the file is left as it is",
        target.no_environment);
  run->result->failed = conflict != NULL;
  return !conflict && !target.no_environment;
}

/* Returns false if some text must first be written out, and the unit parsed again. */
static bool rewrite_unit(FoRun *run, FoUnit *unit) {
  FoPragmas *pragmas = fo_pragmas_find(unit);
  if (fo_expand_is_pending(unit) || fo_lower(run, unit, pragmas))
    return false;
  FoTarget target = fo_target_of(unit);
  if ((!fo_pragmas_any_strict(pragmas) && !run->lowered) || !check_unit(run, unit, target))
    return true;
  FoSummaries *summaries = fo_summaries_new(unit, pragmas);
  FoPlanner planner = {unit, target, summaries, fo_interpreter_new(unit, summaries)};
  while (!run->result->failed) {
    g_ptr_array_set_size(run->result->diagnostics, 0);
    g_ptr_array_set_size(run->result->outlined, 0);
    FoEmitter *emitter = fo_emitter_new(unit, target);
    FO_FOR_EACH (FoSource, source, unit->sources)
      rewrite_source(run, pragmas, &planner, emitter, source);
    if (fo_expand_is_pending(unit) || run->result->failed)
      return false;
    fo_emit_files(emitter);
    if (fo_attempts_check(run, emitter)) {
      fo_run_finish(run, emitter);
      break;
    }
  }
  return true;
}

FoResult *fo_rewrite(const FoRequest *request) {
  return fo_run(request, (FoPass){fo_pragmas_may_exist, rewrite_unit, false});
}
