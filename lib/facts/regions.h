/* The functions and regions of one item. */
#ifndef FO_FACTS_REGIONS_H
#define FO_FACTS_REGIONS_H

#include "facts/pragmas.h"
#include "syntax/tree.h"

typedef struct FoCode FoCode;

/* A function or lambda that is not itself written inside strict code of another. */
typedef struct {
  FoCode *code;
  FoNode *node, *body;
  const char *name;
  bool is_strict;              /* The scope of a pragma takes in its whole body. */
  FoDirective *pragma;         /* The first that its body opens with, or NULL. */
  GPtrArray *regions;          /* FoRegion, in order. None if it is strict. */
  struct FoCfg *cfg;           /* Private to fo_cfg_of. */
  GPtrArray *unseen_addresses; /* Private to loop/assumptions.c. */
} FoFunction;

/* An outermost strict block in a function that is not strict as a whole. */
typedef struct {
  FoFunction *host;
  FoNode *node;         /* The block; or a loop around blocks, once the plan has grown it. */
  FoDirective *pragma;  /* The one that makes it strict. */
  GPtrArray *own;       /* FoDirective: the floating-point pragmas that `node` opens with. */
  GPtrArray *inherited; /* FoDirective: those of the host's blocks around it, outermost first. */
} FoRegion;

struct FoCode {
  const FoItem *item;
  FoTree *tree;
  FoState file_state;
  GPtrArray *functions; /* FoFunction, each before those that are nested in it. */
  GHashTable *scopes;
};

/* The item's tree and all that is found in it. fo_tree_free frees both. */
FoCode *fo_regions_find(const FoPragmas *pragmas, const FoItem *item);

/* Likewise, as if the item stood under FENV_ACCESS. */
FoCode *fo_regions_assume_strict(const FoPragmas *pragmas, const FoItem *item);

/* If the item is under a pragma, adds its initializer or its default arguments to its functions.
 * They run in other functions, which need not be strict. */
void fo_regions_add_initializers(FoCode *code);

/* The state that a node is compiled in. A block's own pragmas count. */
FoState fo_regions_state(const FoCode *code, const FoNode *node);

/* The FoDirective of each floating-point pragma in the item that opens no block. */
GPtrArray *fo_regions_misplaced(const FoCode *code);

/* A region that covers `statement`, which lies around the given one. */
FoRegion *fo_region_grow(const FoRegion *region, FoNode *statement);

/* The function's region that holds `node`, or NULL. */
FoRegion *fo_regions_at(const FoFunction *function, const FoNode *node);

#endif
