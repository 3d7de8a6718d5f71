/* What the steps of one request share. */
#ifndef FO_DRIVER_DRIVER_H
#define FO_DRIVER_DRIVER_H

#include "edit/output.h"
#include "outline/outline.h"
#include "rounding/rounding.h"

typedef struct {
  const FoRequest *request;
  FoResult *result;
  FoArena *arena;
  FoParser *parser;
  FoDraft *draft;
  FoLowering lowering;
  FoGrowth growth;
  GHashTable *items; /* Private to vetoes.c. */
} FoRun;

/* run.c */

typedef struct {
  bool (*is_relevant)(const FoUnit *);
  /* Makes one attempt at the output, with an emitter of its own. */
  FoOutcome (*attempt)(FoRun *, const FoFacts *, FoEmitter *);
  bool allows_misplaced; /* A pragma in the middle of a block does not fail the parse. */
} FoPass;

/* Reads the request's file, and makes attempts until one is done or fails. */
FoResult *fo_run(const FoRequest *request, FoPass pass);

/* vetoes.c */

/* The features that have failed on the item, in this parse or an earlier one. */
const FoVetoes *fo_vetoes_of(FoRun *run, const FoItem *item);

/* Finishes the item's editor. False if a feature was stuck, and has been vetoed. */
bool fo_vetoes_finish(FoRun *run, const FoItem *item, FoEditor *editor);

/* Compiles the output if any of it is unusual, and vetoes the features that it has errors in. */
FoOutcome fo_vetoes_check(FoRun *run, FoEmitter *emitter);

/* fallback.c */

void fo_fallback_write(FoOutput *output);
void fo_fallback_explain(const FoOutput *output, FoReason reason, GPtrArray *diagnostics);

#endif
