/* The rules of --lint. They read the same analysis as the rewrite, and only make findings. */
#ifndef FO_LINT_LINT_H
#define FO_LINT_LINT_H

#include "facts/plan.h"

#define FO_OUTSIDE_RULE "env-outside-pragma"

/* The most urgent findings are listed first. */
typedef enum { FO_MERE_ACCESS = -1, FO_PLAIN_FINDING, FO_KNOWN_FAULT } FoUrgency;

typedef struct {
  FoSource *source;
  FoReason reason;
  FoUrgency urgency;
  GPtrArray *notes; /* FoFinding */
} FoFinding;

typedef struct {
  const FoFacts *facts;
  FoUnit *unit;
  const FoPragmas *pragmas;
  FoSummaries *summaries;
  FoInterpreter *interpreter;
  GPtrArray *findings;
} FoLinter;

/* findings.c */

/* Whether a comment on the line of `offset`, or alone on the line above, silences the rule. */
bool fo_lint_is_silenced(FoSource *source, unsigned offset, const char *rule);

/* Adds a finding, unless it is silenced. Returns it, or NULL. */
FoFinding *fo_lint_add(FoLinter *linter, FoSource *source, const char *rule, unsigned offset,
                       const char *format, ...) G_GNUC_PRINTF(5, 6);

/* Adds a note to the last finding, at a node of a point or a cause. */
void fo_lint_note(FoLinter *linter, const FoNode *node, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Appends the findings to `diagnostics`: the urgent ones, and then the rest, each by position. */
void fo_lint_report(const FoLinter *linter, GPtrArray *diagnostics);

/* exposure.c and environment.c. True if a pragma for the whole function is the fix. */
bool fo_lint_exposure(FoLinter *linter, const FoFunction *function);
bool fo_lint_environment(FoLinter *linter, const FoFunction *function);

/* pragmas.c */
void fo_lint_misplaced(FoLinter *linter, const FoCode *code);
void fo_lint_idle_direction(FoLinter *linter, const FoCode *code);
void fo_lint_disabled(FoLinter *linter, FoSource *source);

/* unmendable.c: reports each as an error, and returns whether there are any. */
bool fo_lint_unmendable(const FoFunction *function, GPtrArray *diagnostics);

/* Gives that error for the fault and its remedy. False if a comment there accepts it. */
bool fo_lint_wrong_result(FoSource *source, unsigned offset, const char *fault,
                          GPtrArray *diagnostics);

#endif
