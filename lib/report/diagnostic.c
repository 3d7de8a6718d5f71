/* Lists of diagnostics. */
#include "fenv-outline/diagnostic.h"

static void free_diagnostic(void *data) {
  FoDiagnostic *diagnostic = data;
  g_free(diagnostic->path);
  g_free(diagnostic->source_line);
  g_free(diagnostic->message);
  g_free(diagnostic);
}

GPtrArray *fo_diagnostics_new(void) {
  return g_ptr_array_new_with_free_func(free_diagnostic);
}

FoDiagnostic *fo_diagnostics_add(GPtrArray *list, FoSeverity severity, const char *rule,
                                 const char *path, const char *format, ...) {
  FoDiagnostic *diagnostic = g_new0(FoDiagnostic, 1);
  diagnostic->severity = severity;
  diagnostic->rule = rule;
  diagnostic->path = g_strdup(path);
  va_list arguments;
  va_start(arguments, format);
  diagnostic->message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_ptr_array_add(list, diagnostic);
  return diagnostic;
}
