/* Collects findings, and reads the comments that silence them. */
#include "lint/lint.h"

static bool names_rule(const FoSource *source, FoSpan comment, const char *rule) {
  g_autofree char *text = g_strndup(source->text + comment.begin, comment.end - comment.begin);
  g_autofree char *pattern =
      g_strdup_printf("fenv-outline:\\s*ignore\\s+(?:[a-z-]+\\s*,\\s*)*%s(?![a-z-])", rule);
  return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

bool fo_lint_is_silenced(FoSource *source, unsigned offset, const char *rule) {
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

bool fo_lint_add(FoLinter *linter, FoSource *source, const char *rule, unsigned offset,
                 const char *format, ...) {
  if (fo_lint_is_silenced(source, offset, rule))
    return false;
  va_list arguments;
  va_start(arguments, format);
  FoReason finding = {
      rule, offset, fo_arena_own(linter->unit->arena, g_strdup_vprintf(format, arguments), g_free)};
  va_end(arguments);
  g_array_append_val(linter->findings, finding);
  return true;
}
