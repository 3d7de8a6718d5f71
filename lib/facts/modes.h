/* The rounding mode that each operation and call must run in (C23 7.6.2). */
#ifndef FO_FACTS_MODES_H
#define FO_FACTS_MODES_H

#include "facts/regions.h"
#include "facts/summaries.h"

/* A rounding mode. Each is one bit, so that they make sets. */
typedef enum {
  FO_ANY_MODE = 0,
  FO_DYNAMIC = 1, /* Whatever the program has set. */
  FO_TO_NEAREST = 2,
  FO_UPWARD = 4,
  FO_DOWNWARD = 8,
  FO_TOWARD_ZERO = 16,
} FoRounding;

static inline bool fo_rounding_is_directed(FoRounding mode) {
  return mode > FO_DYNAMIC;
}

/* The modes that a node demands. */
typedef struct {
  FoRounding scope; /* What the pragmas say at the node. */
  FoRounding own;   /* What its own operation or call must run in. */
  FoRounding all;   /* The set for its whole subtree. */
  /* It, or a part, runs code that no switch can precede: a destructor, a handler, a thread. */
  bool stays_dynamic : 1;
  bool has_undirected : 1; /* Some demand in it lies outside the scope of every direction. */
  bool is_apart : 1;       /* It runs at another time or in another thread than its parent. */
  bool makes_object : 1;   /* It is converted to a dependent type that is used as no number is. */
  bool follows_openmp : 1; /* The pragma before it hands it out, and must stay outside it. */
} FoDemand;

/* modes.c */

/* The mode of an FE_ macro, or of NULL for FE_DYNAMIC. FO_ANY_MODE if there is none. */
FoRounding fo_rounding_named(const char *name);
const char *fo_rounding_name(FoRounding mode);

/* Whether the node is an operation whose result depends on the mode, at run time or before. */
bool fo_modes_rounds(const FoNode *node);

/* One FoDemand for each node of the code's tree, in the same order. */
FoDemand *fo_modes_find(FoSummaries *summaries, const FoCode *code);

/* mode_calls.c */

/* The mode that a call needs where the pragmas say `scope`. */
FoRounding fo_modes_of_call(FoSummaries *summaries, const FoNode *call, FoRounding scope);

/* Whether the node runs code that the tree does not show as a call. */
bool fo_modes_hides_call(const FoNode *node);

/* Whether it is one of the standard's containers whose iterators only step through memory. */
bool fo_modes_is_sequence(const FoType *type);

/* Whether a function can tell the mode that it is called in, even if its callees cannot. */
bool fo_modes_noticed_in(const FoTree *function);

#endif
