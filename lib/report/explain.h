/* Tells the user what a plan does. */
#ifndef FO_REPORT_EXPLAIN_H
#define FO_REPORT_EXPLAIN_H

#include "edit/output.h"

/* Appends a diagnostic for a place in a source. */
void fo_explain_at(GPtrArray *diagnostics, FoSeverity severity, const char *rule, FoSource *source,
                   unsigned offset, const char *format, ...) G_GNUC_PRINTF(6, 7);

/* Adds one remark or warning for each region, and what --verify needs to know. */
void fo_explain_plan(const FoOutput *output, FoResult *result);

/* Warns if a system header, which is never changed, has a pragma that the compiler may ignore. */
void fo_explain_system_header(FoSource *source, FoTarget target, GPtrArray *diagnostics);

void fo_outlined_free(void *outlined);

#endif
