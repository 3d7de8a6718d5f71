/* Runs the lint rules over the user's files, and makes the edits that they offer as fixes. */
#include "lint/lint.h"
#include "driver/driver.h"

/* A body that a macro gives is left for the user. */
static bool can_fix(const FoFunction *function) {
  FoSource *source = function->code->item->source;
  const FoToken *brace = &source->tokens[fo_node_name_token(function->body)];
  return !brace->call && !fo_headers_problem(source) &&
         fo_source_origin(source, brace->span.begin) != fo_source_origin(source, brace->span.end);
}

/* No directive can stand in a macro's argument, so a lambda there takes the pragma of the function
 * around it. */
static const FoFunction *place_of_fix(const FoFunction *function) {
  const FoFunction *place = function;
  FO_FOR_EACH (FoFunction, around, function->code->functions)
    if (fo_node_holds(around->node, function->node) && can_fix(around))
      place = around;
  return place;
}

static bool holds_pragma(const FoItem *item) {
  if (item->source->tokens)
    FO_FOR_DIRECTIVES (directive, item->source, item->span)
      if (fo_pragma_is_floating(directive))
        return true;
  return false;
}

static FoOutcome lint_item(FoRun *run, FoLinter *linter, FoEdits *fixes, const FoItem *item) {
  const FoParseError *error = fo_decl_parse_error(item->decl);
  if (error) {
    fo_explain_at(run->result->diagnostics, FO_WARNING, "compile-error", error->source,
                  error->offset, "'%s' is not linted: %s", fo_decl_name(item->decl),
                  error->message);
    return FO_DONE;
  }
  FoCode *code = fo_regions_find(linter->pragmas, item);
  g_autoptr(FoTree) tree = code->tree;
  if (tree->is_too_deep) {
    fo_explain_too_deep(run->result->diagnostics, item);
    return FO_FAILED;
  }
  fo_lint_misplaced(linter, code);
  fo_lint_idle_direction(linter, code);
  FoEditor editor = fo_editor_new(fixes, item->source);
  const FoNode *fixed = NULL;
  FO_FOR_EACH (FoFunction, function, code->functions) {
    if ((fixed && fo_node_holds(fixed, function->node)) ||
        !(fo_lint_environment(linter, function) || fo_lint_exposure(linter, function)))
      continue;
    const FoFunction *place = place_of_fix(function);
    fixed = place->node;
    if (can_fix(place))
      fo_strict_open_body(&editor, place, true);
  }
  const FoFunction *initializer = fo_strict_initializer(linter->summaries, code);
  if (initializer && fo_lint_exposure(linter, initializer) && !fo_headers_problem(item->source))
    fo_strict_open_initializer(linter->summaries, &editor, initializer, true);
  fo_editor_finish(&editor);
  return FO_DONE;
}

static FoOutcome lint_unit(FoRun *run, const FoFacts *facts, FoEmitter *emitter) {
  FoUnit *unit = facts->unit;
  FoLinter linter = {facts,
                     unit,
                     facts->pragmas,
                     facts->summaries,
                     facts->interpreter,
                     fo_arena_list(unit->arena)};
  FoOutcome outcome = FO_DONE;
  FO_FOR_EACH (FoSource, source, unit->sources) {
    FO_FOR_EACH (FoItem, item, source->items)
      if (fo_exposure_concerns(facts->interpreter, item) || holds_pragma(item))
        outcome = fo_outcome_worse(outcome, lint_item(run, &linter, emitter->edits, item));
    if (source->tokens && !source->is_system)
      fo_lint_disabled(&linter, source);
  }
  fo_lint_report(&linter, run->result->diagnostics);
  return outcome;
}

static bool is_relevant(const FoUnit *unit) {
  return fo_pragmas_may_exist(unit) || fo_exposure_is_possible(unit);
}

FoResult *fo_lint(const FoRequest *request) {
  return fo_run(request, (FoPass){is_relevant, lint_unit, .allows_misplaced = true});
}
