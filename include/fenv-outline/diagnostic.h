/* What the library has to say about a place in the source. */
#ifndef FENV_OUTLINE_DIAGNOSTIC_H
#define FENV_OUTLINE_DIAGNOSTIC_H

#include <glib.h>
#include <stdbool.h>

typedef enum {
  FO_REMARK, /* What was done and why; shown by --explain. */
  FO_NOTE,   /* Adds to the diagnostic before it. */
  FO_WARNING,
  FO_ERROR,
} FoSeverity;

typedef struct {
  FoSeverity severity;
  const char *rule;      /* An id that fo_rule_summary knows. Static. */
  char *path;            /* NULL if it concerns no file. */
  unsigned line, column; /* From 1, the column in bytes. 0 if it concerns no one place. */
  char *source_line;     /* The line's bytes without its end, in any encoding. May be NULL. */
  char *message;
  bool can_wait; /* A finding of --lint that goes after the more urgent ones of all files. */
} FoDiagnostic;

/* An empty list that owns its diagnostics. */
GPtrArray *fo_diagnostics_new(void);

/* Appends a diagnostic with no line, and returns it so that the caller can give it one. */
FoDiagnostic *fo_diagnostics_add(GPtrArray *list, FoSeverity severity, const char *rule,
                                 const char *path, const char *format, ...) G_GNUC_PRINTF(5, 6);

/* One sentence on what a rule id stands for, or NULL if there is no such rule. */
const char *fo_rule_summary(const char *rule);

#endif
