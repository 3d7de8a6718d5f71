/* Makes reasons and diagnostics. */
#include "facts/reason.h"

FoReason fo_reason(const char *rule, FoNode *cause, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *message = fo_arena_vprintf(cause->tree->arena, format, arguments);
  va_end(arguments);
  return (FoReason){rule, fo_node_span(cause).begin, message};
}

void fo_explain_at(GPtrArray *diagnostics, FoSeverity severity, const char *rule, FoSource *source,
                   unsigned offset, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  fo_source_locate(source, offset,
                   fo_diagnostics_add(diagnostics, severity, rule, source->path, "%s", message));
}

void fo_explain_too_deep(GPtrArray *diagnostics, const FoItem *item) {
  const FoParseError *error = fo_decl_parse_error(item->decl);
  if (error)
    fo_explain_at(diagnostics, FO_ERROR, "round-unsupported", error->source, error->offset,
                  "cannot apply FENV_ROUND, because Clang cannot parse '%s': %s",
                  fo_decl_name(item->decl), error->message);
  else
    fo_explain_at(
        diagnostics, FO_ERROR, "limit", item->source, item->span.begin,
        "this declaration nests more than %d levels of expressions and statements; split it",
        FO_MAX_DEPTH);
}
