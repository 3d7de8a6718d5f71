/* FENV_ROUND: lowers it to FENV_ACCESS code in the draft. */
#ifndef FO_ROUNDING_ROUNDING_H
#define FO_ROUNDING_ROUNDING_H

#include "facts/plan.h"

/* Each step that makes an edit takes a parse. */
typedef enum {
  FO_LOWERED_NOTHING,
  FO_LOWERED_FORMS, /* Those that hide an operation. */
  FO_LOWERED_CONSTANTS,
  FO_LOWERED_ALL
} FoLowered;

/* How far the draft has got. It lasts from parse to parse. */
typedef struct {
  FoLowered lowered;
  bool is_untried; /* The draft's last commit was a step of this, and has not been parsed. */
  FoArena *arena;
  GHashTable *checks; /* The place of an item to the GString that will go before it. */
  GPtrArray *remarks; /* FoDiagnostic, on what has been done. */
} FoLowering;

/* Takes the next step. FO_DONE once there is nothing left to lower. */
FoOutcome fo_rounding_lower(FoLowering *state, const FoFacts *facts, GPtrArray *diagnostics);

/* Puts the errors of a parse down to the last step. */
void fo_rounding_blame(GPtrArray *diagnostics);

#endif
