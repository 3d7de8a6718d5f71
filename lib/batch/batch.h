/* Makes one access of the environment serve many iterations.
 *
 * With no trap enabled, the order of operations does not matter to their results or to the sticky
 * flags (C17 F.8.1). So the operations of a block of iterations are regrouped into stages, with one
 * rounding mode for each. Nothing is stored before the last stage, so a block can be given up. */
#ifndef FO_BATCH_BATCH_H
#define FO_BATCH_BATCH_H

#include "loop/loop.h"

enum { FO_MAX_STAGES = 8 };

typedef struct {
  unsigned stages;
  FoValue *modes[FO_MAX_STAGES]; /* To set before each stage of a block; NULL for none. */
  FoValue *mode;                 /* Or the one to set before the loop. */
  bool needs_entry_mode;         /* The loop must start in the mode that each iteration leaves. */
  unsigned hidden;               /* The flags that the loop must leave as it found them. */
  bool has_extrema; /* An instruction makes them, which may take a subnormal operand for zero. */
  bool leaves_last; /* The last iteration must be scalar: for flags, a gap or a `do` loop. */
} FoBatch;

/* Gives each of the loop's values its stage, and may rewrite its operations for another mode. */
FoBatch fo_batch_plan(FoCountedLoop *loop);

/* Takes it that the loop starts in the mode that each iteration leaves to the next. Returns whether
 * anything depends on that. */
bool fo_batch_carry_mode(FoCountedLoop *loop);

/* negation.c: where it can, leaves only one of upward and downward rounding. */
void fo_batch_negate(FoCountedLoop *loop);

/* Lets a variable that is negated before and after each update stay negated. */
void fo_batch_carry_signs(FoCountedLoop *loop);

/* extrema.c: makes one operation of a comparison and the choice between its operands. Returns
 * whether it has found any. */
bool fo_batch_find_extrema(FoCountedLoop *loop);

#endif
