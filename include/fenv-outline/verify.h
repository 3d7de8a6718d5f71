/* Checks a rewrite against the IR that Clang makes of it. docs/verify.md describes the checks.
 * Calls on different threads share nothing. */
#ifndef FENV_OUTLINE_VERIFY_H
#define FENV_OUTLINE_VERIFY_H

#include "fenv-outline/report.h"
#include "fenv-outline/rewrite.h"

/* In order of gravity. */
typedef enum {
  FO_VERIFY_PASSED, /* Every check that applies holds. The diagnostics name those that do not apply.
                     */
  FO_VERIFY_VIOLATED, /* The rewrite is wrong. */
  FO_VERIFY_FAILED,   /* The checks could not be made. */
} FoVerifyStatus;

typedef struct {
  FoVerifyStatus status;
  GPtrArray *diagnostics; /* FoDiagnostic. */
  FoTable *table;         /* NULL if there is nothing to compare. */
} FoVerdict;

/* Verifies `output` as the new text of the main file of `result`, which fo_rewrite made from
 * `request` without failing. The request must not be in place. Never returns NULL. */
FoVerdict *fo_verify_output(const FoRequest *request, const FoResult *result, GBytes *output);

void fo_verdict_free(FoVerdict *verdict);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FoVerdict, fo_verdict_free)

#endif
