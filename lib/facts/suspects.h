/* Where the mode may change, in code that is built with -frounding-math. */
#ifndef FO_FACTS_SUSPECTS_H
#define FO_FACTS_SUSPECTS_H

#include "facts/plan.h"

/* FoSpan, in order: the places in the function where it is seen to change, or is suspected to. */
GArray *fo_suspects_find(const FoFacts *facts, FoNode *function);

/* The operation's type and tokens, which are the same for two that a compiler may merge. NULL if it
 * cannot be merged with another. The caller frees it. */
char *fo_suspects_merge_key(FoSource *source, const FoNode *operation);

/* Whether the node computes, or may once a compiler has found where an indirect call leads. */
bool fo_suspects_computes(FoSummaries *summaries, const FoNode *node);

/* Whether the node runs arithmetic by a C++ call that has no text for a fence to go around: that of
 * a destructor, a default argument, a member's initializer or a range's iterator. */
bool fo_suspects_computes_unwritten(FoSummaries *summaries, const FoNode *node);

#endif
