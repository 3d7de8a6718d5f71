/* The rewrite, feature by feature. Start reading at `rewrite_unit`. */
#include "driver/driver.h"
#include "fence/fence.h"
#include "lint/lint.h"
#include "outline/outline.h"
#include "scalar/scalar.h"
#include "syntax/macro.h"
#include "vector/vector.h"

static void explain_whole(const FoOutput *output, unsigned count, GPtrArray *diagnostics) {
  const FoFunction *function = output->function;
  unsigned offset = function->pragma
                        ? function->pragma->span.begin
                        : output->source->tokens[fo_node_name_token(function->node)].span.begin;
  fo_explain_at(diagnostics, FO_REMARK, "whole-function", output->source, offset,
                "all of '%s' is strict, so there is no host to free; %u fence%s added",
                function->name, count, count == 1 ? "" : "s");
}

/* A system header is never changed in place. */
static void explain_system_header(FoSource *source, GPtrArray *diagnostics) {
  if (source->tokens && (source->config->gcc || !source->unit->target.clang_is_strict))
    FO_FOR_DIRECTIVES (pragma, source, ((FoSpan){0, source->size}))
      if (fo_pragmas_strict_within(source, pragma->span)) {
        fo_explain_at(diagnostics, FO_WARNING, "header", source, pragma->span.begin,
                      "left as it is: this is a system header, and GCC ignores its pragma; include "
                      "its folder with -I, not -isystem");
        return;
      }
}

/* False if a result would be wrong. */
static bool rewrite_function(FoRun *run, const FoFacts *facts, FoEmitter *emitter, FoEditor *editor,
                             FoFunction *function) {
  const FoItem *item = function->code->item;
  FoPlan *plan = fo_outline_plan(facts, function, fo_vetoes_of(run, item));
  fo_growth_consider(&run->growth, facts, plan);
  const GPtrArray *loops = fo_vector_plan(facts, plan);
  const FoScalarPlan *scalar = fo_scalar_plan(facts, plan, loops);
  FoFencing *fencing = fo_fence_plan(facts, plan);
  if (fencing->fault.rule && fo_lint_wrong_result(item->source, fencing->fault.offset,
                                                  fencing->fault.message, run->result->diagnostics))
    return false;
  /* The earlier rewrite has written those that it could. */
  if (fencing->fences->len > 0 && fo_fallback_is_in_force(run, item)) {
    g_array_set_size(fencing->fences, 0);
    fencing->is_incomplete = true;
  }
  if (fencing->is_incomplete)
    fo_outline_keep_pragmas(plan);

  FoOutput *output = fo_output_new(emitter, editor, plan);
  editor->owner = FO_FEATURE_COUNT;
  if (fencing->fallback.rule)
    fo_fallback_item(run, editor, item);
  editor->owner = FO_FEATURE_OUTLINES;
  fo_outline_write(output);
  editor->owner = FO_FEATURE_LOOPS;
  fo_vector_write(output, loops);
  editor->owner = FO_FEATURE_SWITCHES;
  fo_scalar_write(output, scalar);
  editor->owner = FO_FEATURE_FENCES;
  unsigned fences = fo_fence_write(output, fencing, run->result->diagnostics);

  GPtrArray *diagnostics = run->result->diagnostics;
  if (function->is_strict)
    explain_whole(output, fences, diagnostics);
  fo_outline_explain(output, run->result);
  fo_vector_explain(output, loops, diagnostics);
  fo_scalar_explain(output, scalar, diagnostics);
  if (fencing->fallback.rule)
    fo_fallback_explain(output->source, function->name, fencing->fallback, diagnostics);
  return true;
}

static FoOutcome rewrite_item(FoRun *run, const FoFacts *facts, FoEmitter *emitter,
                              const FoItem *item) {
  fo_source_scan(item->source);
  FoCode *code = fo_regions_find(facts->pragmas, item);
  g_autoptr(FoTree) tree = code->tree;
  if (tree->is_too_deep) {
    fo_explain_too_deep(run->result->diagnostics, item);
    return FO_FAILED;
  }
  FO_FOR_EACH (FoFunction, function, code->functions)
    if (fo_lint_unmendable(function, run->result->diagnostics))
      return FO_FAILED;
  fo_regions_add_initializers(code);
  FoEditor editor = fo_editor_new(emitter->edits, item->source);
  bool is_right = true;
  FO_FOR_EACH (FoFunction, function, code->functions)
    is_right &= rewrite_function(run, facts, emitter, &editor, function);
  editor.owner = FO_FEATURE_STATICS;
  if (!fo_vetoes_of(run, item)->of[FO_FEATURE_STATICS].rule)
    fo_statics_write(facts, emitter, &editor, code);
  if (!fo_vetoes_finish(run, item, &editor))
    return FO_PLAN_AGAIN;
  return is_right ? FO_DONE : FO_FAILED;
}

static FoOutcome rewrite_source(FoRun *run, const FoFacts *facts, FoEmitter *emitter,
                                FoSource *source) {
  if (source->is_system)
    explain_system_header(source, run->result->diagnostics);
  const char *problem = source->items->len > 0 ? fo_headers_problem(source) : NULL;
  FoOutcome outcome = FO_DONE;
  FO_FOR_EACH (FoItem, item, source->items) {
    bool may_hold_function = fo_kind_is_function(item->decl->kind) || source->unit->is_cxx;
    bool is_concerned = fo_pragmas_concern(facts->pragmas, item) ||
                        fo_pragmas_forbid_fusing(facts->pragmas, item) ||
                        (!problem && !source->is_system && fo_statics_may_need_help(item->decl));
    if (!may_hold_function || !is_concerned || outcome == FO_FAILED ||
        fo_decl_parse_error(item->decl) || fo_fallback_has_taken(item))
      continue;
    if (problem)
      fo_explain_at(run->result->diagnostics, FO_WARNING, "header", source, item->span.begin,
                    "left as it is: %s", problem);
    else
      outcome = fo_outcome_worse(outcome, rewrite_item(run, facts, emitter, item));
  }
  return outcome;
}

static FoOutcome rewrite_unit(FoRun *run, const FoFacts *facts, FoEmitter *emitter) {
  FoUnit *unit = facts->unit;
  GPtrArray *diagnostics = run->result->diagnostics;
  if (fo_checksums_drop_stale(unit, run->lowering.remarks) || fo_strict_adopt(unit) ||
      fo_emit_init_statements(facts))
    return FO_PARSE_AGAIN;
  if (!fo_unparsed_is_bounded(facts, diagnostics))
    return FO_FAILED;
  FoOutcome outcome = fo_rounding_lower(&run->lowering, facts, diagnostics);
  if (outcome == FO_DONE)
    outcome = fo_strict_mark(facts, &run->marking, diagnostics, run->lowering.remarks);
  if (outcome == FO_DONE) {
    fo_unparsed_protect(run, facts, emitter);
    fo_unseen_protect(run, facts, emitter);
  }
  bool flags_apply = fo_flags_apply(run, unit);
  if (outcome != FO_DONE || !(fo_pragmas_any_strict(facts->pragmas) || run->lowering.lowered ||
                              flags_apply || fo_pragmas_forbid_fusing(facts->pragmas, NULL)))
    return outcome;
  if (fo_macro_conflict(unit)) {
    fo_diagnostics_add(diagnostics, FO_ERROR, "reserved-name", run->request->path,
                       "the source defines the macro '%s', which the output needs; rename it",
                       fo_macro_conflict(unit));
    return FO_FAILED;
  }
  if (unit->target.no_environment) {
    fo_diagnostics_add(diagnostics, FO_WARNING, "no-environment", run->request->path,
                       "the target, %s, has no rounding modes or exception flags, so the pragmas "
                       "can have no effect and the file is left as it is",
                       unit->target.no_environment);
    return FO_DONE;
  }
  outcome = fo_strict_helpers(facts, &run->helping, run->lowering.remarks);
  if (outcome != FO_DONE)
    return outcome;
  FO_FOR_EACH (FoSource, source, unit->sources)
    outcome = fo_outcome_worse(outcome, rewrite_source(run, facts, emitter, source));
  if (flags_apply)
    FO_FOR_EACH (FoSource, source, unit->sources)
      outcome = fo_outcome_worse(outcome, fo_flags_rewrite(run, facts, emitter, source));
  bool has_grown = run->growth.is_on_trial;
  if (outcome != FO_FAILED && fo_growth_settle(&run->growth, unit)) {
    fo_vetoes_forget_macros(run);
    return FO_PARSE_AGAIN;
  }
  /* Not sooner, as only the last patches can be taken back. */
  if (has_grown && fo_strict_reconsider(&run->helping, run->lowering.remarks))
    outcome = fo_outcome_worse(outcome, FO_PLAN_AGAIN);
  if (outcome != FO_DONE)
    return outcome;
  if (fo_expand_is_pending(unit))
    return FO_PARSE_AGAIN;
  fo_emit_files(emitter);
  return fo_vetoes_check(run, emitter);
}

static bool is_relevant(const FoUnit *unit) {
  FoStrictness strict = unit->config->strict;
  if (unit->main->is_runtime)
    return false; /* As in `-i --runtime support.h *.h`. */
  FO_FOR_EACH (FoSource, source, unit->sources)
    if (source->text && !source->is_system &&
        fo_text_may_hold_stored_loop(source->text, source->size))
      return true;
  return strict == FO_STRICT_ALL || unit->config->always_strict || fo_pragmas_may_exist(unit) ||
         (strict == FO_STRICT_USED && fo_exposure_is_possible(unit));
}

FoResult *fo_rewrite(const FoRequest *request) {
  return fo_run(request, (FoPass){is_relevant, rewrite_unit, .fall_back = fo_fallback_file,
                                  .conclude = fo_unseen_report_headers});
}
