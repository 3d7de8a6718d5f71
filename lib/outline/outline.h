/* Outlining: moves regions into functions and lambdas of their own, where that is safe and pays. */
#ifndef FO_OUTLINE_OUTLINE_H
#define FO_OUTLINE_OUTLINE_H

#include "edit/output.h"

FoPlan *fo_outline_plan(const FoFacts *facts, FoFunction *function, const FoVetoes *vetoes);

/* Leaves the regions that were to be fenced in line as they are. */
void fo_outline_keep_pragmas(const FoPlan *plan);

void fo_outline_write(FoOutput *output);

/* Adds a remark or a warning for each region, and what --verify needs to know. */
void fo_outline_explain(const FoOutput *output, FoResult *result);

/* grow.c */

/* The regions that have been grown in one request. It starts zeroed, but for its arena. */
typedef struct {
  FoArena *arena;
  GHashTable *trials;
  FoEdits *edits;   /* Those of the present attempt. */
  bool is_on_trial; /* The draft's last patches are for growth. */
  bool has_failed;  /* One of them frees no host. */
} FoGrowth;

/* Notes whether the function should get a larger region, or lose the one that it has on trial. */
void fo_growth_consider(FoGrowth *growth, const FoFacts *facts, const FoPlan *plan);

/* Ends an attempt. True if it has changed the draft, which must then be parsed again. */
bool fo_growth_settle(FoGrowth *growth, FoUnit *unit);

#endif
