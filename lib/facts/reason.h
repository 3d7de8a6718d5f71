/* Why something is, or is not, done; and telling the user. */
#ifndef FO_FACTS_REASON_H
#define FO_FACTS_REASON_H

#include "syntax/tree.h"

typedef struct {
  const char *rule; /* NULL if there is nothing to say. */
  unsigned offset;  /* Of the cause. */
  const char *message;
} FoReason;

FoReason fo_reason(const char *rule, FoNode *cause, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Appends a diagnostic for a place in a source. */
void fo_explain_at(GPtrArray *diagnostics, FoSeverity severity, const char *rule, FoSource *source,
                   unsigned offset, const char *format, ...) G_GNUC_PRINTF(6, 7);

/* Appends the error for an item whose tree is too deep or, in FENV_ROUND's scope, unparsed. */
void fo_explain_too_deep(GPtrArray *diagnostics, const FoItem *item);

#endif
