/* Fences: what keeps strict code right where the compiler does not. docs/fences.md has the
 * argument. */
#ifndef FO_FENCE_FENCE_H
#define FO_FENCE_FENCE_H

#include "edit/output.h"

typedef struct {
  const FoFacts *facts;
  GArray *fences;       /* FoMark, each before those inside it. */
  bool needs_own_frame; /* GCC must not mix its caller's arithmetic into it. */
  bool is_partial;      /* Only the fences outside macro calls are listed. */
  bool is_incomplete;   /* A fence that is needed cannot be written. */
  FoReason fallback;    /* Why it cannot be fenced, so that GCC must not optimise it. */
  FoReason fault;       /* A result that will be wrong all the same. */
} FoFencing;

FoFencing *fo_fence_plan(const FoFacts *facts, const FoPlan *plan);

/* Returns how many. */
unsigned fo_fence_write(FoOutput *output, const FoFencing *fencing, GPtrArray *diagnostics);

/* Sees to it that fences make no static object in the item lose its constant initialization. */
bool fo_statics_may_need_help(const FoDecl *variable);
void fo_statics_write(const FoFacts *facts, FoEmitter *emitter, FoEditor *editor,
                      const FoCode *code);

/* Whether fences alone give the block the bits and flags that Clang's strict code does. */
bool fo_fences_suffice(const FoFacts *facts, const FoRegion *region);

#endif
