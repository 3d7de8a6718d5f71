/* The rounding mode that each operation and call must run in (C23 7.6.2). */
#ifndef FO_FACTS_MODES_H
#define FO_FACTS_MODES_H

#include "facts/summaries.h"

/* A rounding mode. Each is one bit, so that they make sets. */
typedef enum {
  FO_ANY_MODE = 0,
  FO_DYNAMIC = 1, /* Whatever the program has set. */
  FO_TO_NEAREST = 2,
  FO_UPWARD = 4,
  FO_DOWNWARD = 8,
  FO_TOWARD_ZERO = 16,
} FoMode;

static inline bool fo_mode_is_directed(FoMode mode) {
  return mode > FO_DYNAMIC;
}

/* The mode that a call needs where the pragmas say `scope`. */
FoMode fo_modes_of_call(FoSummaries *summaries, const FoNode *call, FoMode scope);

/* Whether the node runs code that the tree does not show as a call. */
bool fo_modes_hides_call(const FoNode *node);

/* Whether a function can tell the mode that it is called in, even if its callees cannot. */
bool fo_modes_noticed_in(const FoTree *function);

#endif
