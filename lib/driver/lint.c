/* Runs the lint rules over the user's files, and makes the edits that they offer as fixes. */
#include "lint/lint.h"
#include "driver/driver.h"
#include "syntax/macro.h"

/* The pragma goes after any others that open the body, since the last one counts. A body that a
 * macro gives is left for the user. */
static void add_pragma(FoEditor *editor, const FoFunction *function) {
  FoSource *source = editor->source;
  unsigned brace = fo_node_name_token(function->body);
  FoSpan span = source->tokens[brace].span;
  if (function->body->kind != FO_COMPOUND_STMT || source->tokens[brace].call ||
      fo_source_origin(source, span.begin) == fo_source_origin(source, span.end) ||
      fo_headers_problem(source))
    return;
  g_autoptr(GPtrArray) own = g_ptr_array_new();
  fo_pragmas_block_state(source, brace, (FoState){0}, own);
  FO_FOR_EACH (FoDirective, pragma, own) {
    const FoDirective *last = pragma;
    while (last->arm && last->arm->span.begin > span.begin)
      last = last->arm;
    span.end = (last == pragma ? last : last->closer)->span.end;
  }
  FoSpan rest = {span.end, source->tokens[fo_source_token_at(source, span.end)].span.begin};
  FoText *text = fo_text_new(editor);
  fo_text_fresh_line(text);
  fo_text_add(text, "%s#pragma STDC FENV_ACCESS ON\n",
              source->config->fast_math ? "#pragma float_control(precise, on)\n" : "");
  /* A comment that ends the brace's line stays there. */
  unsigned offset = rest.begin;
  const char *line_end = memchr(source->text + rest.begin, '\n', rest.end - rest.begin);
  if (line_end && !g_strstr_len(source->text + offset, line_end - source->text - offset, "/*"))
    offset = line_end + 1 - source->text;
  fo_edit_span(editor, (FoSpan){offset, offset}, FO_LAYER_GUARD, text);
}

static bool holds_pragma(const FoItem *item) {
  if (item->source->tokens)
    FO_FOR_DIRECTIVES (directive, item->source, item->span)
      if (fo_pragma_is_floating(directive))
        return true;
  return false;
}

/* A lambda or a call through a pointer may use the environment in any item that names it. */
static bool is_of_interest(const FoLinter *linter, const FoItem *item) {
  const char *text = item->source->text + item->span.begin;
  size_t size = item->span.end - item->span.begin;
  return holds_pragma(item) || memmem(text, size, "FE_", 3) ||
         (fo_kind_is_function(item->decl->kind) &&
          (fo_summaries_get(linter->summaries, item->decl)->effects & FO_TOUCHES));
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
  FoEditor editor = fo_editor_new(fixes, item->source);
  FO_FOR_EACH (FoFunction, function, code->functions)
    if (fo_lint_environment(linter, function))
      add_pragma(&editor, function);
  fo_editor_finish(&editor);
  return FO_DONE;
}

static int compare_findings(const void *left, const void *right) {
  const FoReason *a = left;
  const FoReason *b = right;
  if (a->offset != b->offset)
    return a->offset < b->offset ? -1 : 1;
  return strcmp(a->rule, b->rule);
}

/* A macro call may give several findings in one place. */
static void report_findings(FoRun *run, FoSource *source, GArray *findings) {
  g_array_sort(findings, compare_findings);
  for (unsigned i = 0; i < findings->len; i++) {
    const FoReason *finding = &g_array_index(findings, FoReason, i);
    if (i == 0 || compare_findings(finding - 1, finding) != 0)
      fo_explain_at(run->result->diagnostics, FO_WARNING, finding->rule, source, finding->offset,
                    "%s", finding->message);
  }
  g_array_set_size(findings, 0);
}

static FoOutcome lint_unit(FoRun *run, const FoFacts *facts, FoEmitter *emitter) {
  FoUnit *unit = facts->unit;
  FoLinter linter = {unit, facts->pragmas, facts->summaries, facts->interpreter,
                     fo_arena_array(unit->arena, sizeof(FoReason))};
  /* This also finds every function's callers, which the rules ask for. */
  g_autoptr(GPtrArray) items = g_ptr_array_new();
  FO_FOR_EACH (FoSource, source, unit->sources)
    FO_FOR_EACH (FoItem, item, source->items)
      if (is_of_interest(&linter, item))
        g_ptr_array_add(items, item);
  FoOutcome outcome = FO_DONE;
  unsigned next = 0;
  FO_FOR_EACH (FoSource, source, unit->sources) {
    for (; next < items->len && ((FoItem *)items->pdata[next])->source == source; next++)
      outcome =
          fo_outcome_worse(outcome, lint_item(run, &linter, emitter->edits, items->pdata[next]));
    if (source->tokens && !source->is_system)
      fo_lint_disabled(&linter, source);
    report_findings(run, source, linter.findings);
  }
  return outcome;
}

static bool is_relevant(const FoUnit *unit) {
  return fo_pragmas_may_exist(unit) || fo_lint_may_use_environment(unit);
}

FoResult *fo_lint(const FoRequest *request) {
  return fo_run(request, (FoPass){is_relevant, lint_unit, .allows_misplaced = true});
}
