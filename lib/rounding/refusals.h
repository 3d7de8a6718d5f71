/* One step of lowering, and what makes it fail. */
#ifndef FO_ROUNDING_REFUSALS_H
#define FO_ROUNDING_REFUSALS_H

#include "edit/edits.h"
#include "rounding/rounding.h"

typedef struct {
  FoLowering *state;
  const FoConfig *config;
  GPtrArray *diagnostics;
  const FoFacts *facts;
  bool has_failed;
  GHashTable *given; /* See fo_emit_round_support. */
  FoEdits *edits;
  GHashTable *unseen;   /* FoDirective: arms that must not be turned on. */
  GHashTable *replaced; /* FoDirective */
  GPtrArray *remarks;
  unsigned combiners; /* How many reductions.c has declared. */
} FoRoundStep;

static inline FoSpan fo_round_whole(const FoSource *source) {
  return (FoSpan){0, source->size};
}

/* Does nothing for a reason with no rule. */
void fo_round_fail(FoRoundStep *step, FoSource *source, FoReason reason);
void fo_round_refuse(FoRoundStep *step, FoSource *source, unsigned offset, const char *message);

const FoDirective *fo_round_first_pragma(FoSource *source, FoSpan span); /* Or NULL. */

/* Whether a pragma at file scope gives a direction there. */
bool fo_round_is_directed_at(const FoRoundStep *step, const FoSource *source, unsigned offset);

void fo_round_check_pragmas(FoRoundStep *step, FoSource *source);
void fo_round_check_unseen(FoRoundStep *step, FoSource *source, FoSpan span, bool is_file);
void fo_round_check_blocks(FoRoundStep *step, const FoCode *code);
void fo_round_check_header(FoRoundStep *step, const FoItem *item); /* If the item has edits. */

/* Puts an #error in each of the step's `unseen` arms. */
void fo_round_close_arms(FoRoundStep *step, FoSource *source);

#endif
