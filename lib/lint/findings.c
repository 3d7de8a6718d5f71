/* Collects findings, and reads the comments that silence them. */
#include "lint/lint.h"

static bool names_rule(const FoSource *source, FoSpan comment, const char *rule) {
  g_autofree char *text = g_strndup(source->text + comment.begin, comment.end - comment.begin);
  g_autofree char *pattern =
      g_strdup_printf("fenv-outline:\\s*ignore\\s+(?:[a-z-]+\\s*,\\s*)*%s(?![a-z-])", rule);
  return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

bool fo_lint_is_silenced(FoSource *source, unsigned offset, const char *rule) {
  fo_source_scan(source);
  const GArray *comments = source->comments;
  unsigned line = fo_source_line_start(source, offset);
  unsigned i = fo_lower_bound(comments->data, sizeof(FoSpan), comments->len, line);
  if (i > 0) {
    FoSpan above = g_array_index(comments, FoSpan, i - 1);
    if (above.end >= fo_source_line_start(source, line - 1) &&
        fo_source_indent(source, above.begin).end == above.begin && names_rule(source, above, rule))
      return true;
  }
  for (; i < comments->len; i++) {
    FoSpan comment = g_array_index(comments, FoSpan, i);
    if (fo_source_line_start(source, comment.begin) != line)
      break;
    if (names_rule(source, comment, rule))
      return true;
  }
  return false;
}

static FoFinding *add(GPtrArray *list, FoSource *source, FoReason reason) {
  FoArena *arena = source->unit->arena;
  FoFinding *finding = FO_NEW(arena, FoFinding);
  *finding = (FoFinding){source, reason, false, fo_arena_list(arena)};
  g_ptr_array_add(list, finding);
  return finding;
}

FoFinding *fo_lint_add(FoLinter *linter, FoSource *source, const char *rule, unsigned offset,
                       const char *format, ...) {
  if (fo_lint_is_silenced(source, offset, rule))
    return NULL;
  va_list arguments;
  va_start(arguments, format);
  const char *message = fo_arena_vprintf(linter->unit->arena, format, arguments);
  va_end(arguments);
  return add(linter->findings, source, (FoReason){rule, offset, message});
}

void fo_lint_note(FoLinter *linter, const FoNode *node, const char *format, ...) {
  FoSpan span;
  FoSource *source = fo_exposure_locate(node, &span);
  va_list arguments;
  va_start(arguments, format);
  const char *message = fo_arena_vprintf(linter->unit->arena, format, arguments);
  va_end(arguments);
  const FoFinding *last = linter->findings->pdata[linter->findings->len - 1];
  if (source && (!source->is_system || last->notes->len == 0))
    add(last->notes, source, (FoReason){last->reason.rule, span.begin, message});
}

static int compare_findings(const void *left, const void *right) {
  const FoFinding *a = *(FoFinding *const *)left;
  const FoFinding *b = *(FoFinding *const *)right;
  if (a->urgency != b->urgency)
    return a->urgency > b->urgency ? -1 : 1;
  if (a->source != b->source)
    return strcmp(a->source->path, b->source->path);
  if (a->reason.offset != b->reason.offset)
    return a->reason.offset < b->reason.offset ? -1 : 1;
  return strcmp(a->reason.rule, b->reason.rule);
}

static void explain(GPtrArray *diagnostics, FoSeverity severity, const FoFinding *finding) {
  fo_explain_at(diagnostics, severity, finding->reason.rule, finding->source,
                finding->reason.offset, "%s", finding->reason.message);
  FoDiagnostic *added = diagnostics->pdata[diagnostics->len - 1];
  added->can_wait = finding->urgency < FO_KNOWN_FAULT;
  FO_FOR_EACH (FoFinding, note, finding->notes)
    explain(diagnostics, FO_NOTE, note);
}

/* A macro call may give several findings in one place. */
void fo_lint_report(const FoLinter *linter, GPtrArray *diagnostics) {
  g_ptr_array_sort(linter->findings, compare_findings);
  void **findings = linter->findings->pdata;
  for (unsigned i = 0; i < linter->findings->len; i++)
    if (i == 0 || compare_findings(findings + i - 1, findings + i) != 0)
      explain(diagnostics, FO_WARNING, findings[i]);
}
