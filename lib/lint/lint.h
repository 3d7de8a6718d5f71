/* The rules of --lint. They read the same analysis as the rewrite, and only make findings. */
#ifndef FO_LINT_LINT_H
#define FO_LINT_LINT_H

#include "facts/plan.h"

typedef struct {
  FoUnit *unit;
  const FoPragmas *pragmas;
  FoSummaries *summaries;
  FoInterpreter *interpreter;
  GArray *findings; /* FoReason, for the source at hand. */
} FoLinter;

/* findings.c */

/* Whether a comment on the line of `offset`, or alone on the line above, silences the rule. */
bool fo_lint_is_silenced(FoSource *source, unsigned offset, const char *rule);

/* Adds a finding, unless it is silenced. Returns whether it did. */
bool fo_lint_add(FoLinter *linter, FoSource *source, const char *rule, unsigned offset,
                 const char *format, ...) G_GNUC_PRINTF(5, 6);

/* environment.c */

/* False if the unit surely makes no use of the environment. It needs no index. */
bool fo_lint_may_use_environment(const FoUnit *unit);

/* env-outside-pragma and mode-not-restored. True if a pragma for the whole function is the fix. */
bool fo_lint_environment(FoLinter *linter, const FoFunction *function);

/* pragmas.c */
void fo_lint_misplaced(FoLinter *linter, const FoCode *code);
void fo_lint_disabled(FoLinter *linter, FoSource *source);

#endif
