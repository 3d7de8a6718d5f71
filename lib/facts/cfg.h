/* The control-flow graph of one function. It may show paths that cannot be taken, and misses only
 * those of longjmp. */
#ifndef FO_FACTS_CFG_H
#define FO_FACTS_CFG_H

#include "facts/regions.h"
#include "facts/summaries.h"

typedef enum {
  FO_STEP_DONE, /* The node has been evaluated: a name, call, assignment, variable, return or asm.
                 */
  FO_STEP_OPERATION, /* Only from fo_cfg_with_operations. A call is FO_STEP_DONE. */
  FO_STEP_CLEANUP,   /* The variable's cleanup function runs. */
  FO_STEP_FAILED,   /* This path is taken only if the call returned nonzero; or, for `if consteval`,
                       during translation. */
  FO_STEP_SKIPPED,  /* An if statement that tests with !=, and has no else, is passed over. */
  FO_STEP_ENTER,    /* The marked statement starts. It is first in its block. */
  FO_STEP_JUMP_OUT, /* A jump leaves it. */
  FO_STEP_END,      /* Its end is reached. */
} FoStepKind;

typedef struct {
  FoStepKind kind;
  FoNode *node;
  FoNode *jump; /* For FO_STEP_JUMP_OUT. */
} FoStep;

typedef struct FoBlock FoBlock;

typedef struct FoEdge {
  FoBlock *to;
  struct FoEdge *next;
} FoEdge;

struct FoBlock {
  unsigned index;
  unsigned first_step, end_step;
  FoEdge *edges;
  unsigned visit; /* Free for searches; see FoCfg.visits. */
};

typedef struct FoCfg {
  GArray *steps;       /* FoStep */
  GPtrArray *blocks;   /* The first is the entry, the second the exit. */
  GHashTable *entries; /* Each marked statement to the block that it starts. */
  unsigned visits;     /* The highest FoBlock.visit so far. */
} FoCfg;

/* `marked` lists the statements whose bounds get steps; it may be NULL. */
FoCfg *fo_cfg_new(FoSummaries *summaries, FoNode *function, const GPtrArray *marked);

/* A graph that has a step for each floating-point operation too. */
FoCfg *fo_cfg_with_operations(FoSummaries *summaries, FoNode *function);

/* The function's graph with the regions marked. It is built again only for other regions. */
FoCfg *fo_cfg_of(FoSummaries *summaries, const FoFunction *function, const GPtrArray *regions);

#define FO_FOR_STEPS(step, cfg, block)                                                             \
  for (const FoStep *step = (FoStep *)(cfg)->steps->data + (block)->first_step;                    \
       step < (FoStep *)(cfg)->steps->data + (block)->end_step; step++)

/* Calls `visit` for the steps on each path from the start of a marked statement, until the path
 * leaves the statement or `visit` returns false. */
void fo_cfg_search(FoCfg *cfg, const FoNode *statement, bool (*visit)(const FoStep *, void *),
                   void *data);

/* The statement that a break or continue belongs to, or the label of a goto; else NULL. */
FoNode *fo_cfg_jump_target(const FoNode *jump);

/* The switch of a case or default label. */
FoNode *fo_cfg_switch(const FoNode *label);

#endif
