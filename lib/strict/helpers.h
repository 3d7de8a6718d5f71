/* What the steps that make helpers strict share. */
#ifndef FO_STRICT_HELPERS_H
#define FO_STRICT_HELPERS_H

#include "strict/strict.h"

/* The text of a function. The instances of a template share it. */
typedef struct {
  FoSource *source;
  FoSpan span;        /* From brace to brace. */
  const FoItem *item; /* NULL in a system header that has not been adopted. */
  bool is_strict;     /* As a whole. */
  bool is_host;       /* It has regions, or had until an earlier rewrite. */
  bool is_shared;     /* Ordinary code runs it too. */
  bool is_opened;     /* It has been given the pragma, or a warning that it cannot be. */
  const char *copy;   /* The name of its private copy, or NULL. */
} FoBody;

/* reach.c */

typedef struct FoReach FoReach;

/* Follows the calls of the unit, from strict code and from ordinary code. */
FoReach *fo_reach_new(const FoFacts *facts);

/* FoSummary: the functions that are run, and that have strict code of their own. */
const GPtrArray *fo_reach_strict(const FoReach *reach);

/* NULL if the function has none that is written in a file. */
FoBody *fo_reach_body(FoReach *reach, const FoSummary *function);

/* Whether it is C, and calls no function whose body is in sight. Its tree is then of no use. */
bool fo_reach_is_leaf(const FoSummary *function);

/* FoNode: the outermost parts of the function's tree that its pragmas cover. */
GPtrArray *fo_reach_regions(FoReach *reach, const FoBody *body, FoTree *tree);

/* fragile.c */

/* Whether fences around its calls may not be enough: it has an access, a constant, a sign, a
 * branch, an unused result, or a macro that another build defines otherwise. */
bool fo_fragile_is(const FoFacts *facts, const FoSummary *function);

/* Whether they would leave its value to the compiler, by a sign or by an operation on literals. */
bool fo_fragile_is_surely(FoSummaries *summaries, const FoSummary *function);

/* Whether it has a comparison that must signal for a quiet NaN. */
bool fo_fragile_orders(const FoSummary *function);

/* copies.c */

/* A name in the source that is to stand for a private copy. */
typedef struct {
  FoSpan span;
  const char *copy;
} FoRenaming;

/* Whether a second definition under another name would do just what the function does. */
bool fo_copies_can_make(const FoBody *body, const FoSummary *function);

/* Whether the name is that of a direct call, which the callee's copy could take. */
bool fo_copies_can_take(FoNode *name, const FoBody *body, const FoSummary *callee);

/* Adds the strict copy after the function. `renamings` are FoRenaming, in order. */
void fo_copies_write(FoEditor *editor, const FoBody *body, FoTree *tree, const GArray *renamings);

#endif
