/* What the steps of one request share. */
#ifndef FO_DRIVER_DRIVER_H
#define FO_DRIVER_DRIVER_H

#include "edit/output.h"

/* How far FENV_ROUND has been lowered in the draft. */
typedef enum { FO_LOWERED_NOTHING, FO_LOWERED_CONSTANTS, FO_LOWERED_ALL } FoLowered;

typedef struct {
  const FoRequest *request;
  FoResult *result;
  FoArena *arena;
  FoParser *parser;
  FoDraft *draft;
  GHashTable *attempts; /* What has been tried on each item; it lasts from parse to parse. */
  FoLowered lowered;
  bool is_lowering;   /* The draft's last commit was a step of that. */
  GPtrArray *remarks; /* FoDiagnostic, on what earlier parses did to the draft. */
} FoRun;

/* run.c */

typedef struct {
  bool (*is_relevant)(const FoUnit *);
  /* Returns false if it has patched the draft, or asked for expansions, and needs another parse. */
  bool (*process)(FoRun *, FoUnit *);
  bool allows_misplaced; /* A pragma in the middle of a block does not fail the parse. */
} FoPass;

/* Reads the request's file, then processes each parse of the draft that is relevant, on a stack
 * that is large enough for Clang. */
FoResult *fo_run(const FoRequest *request, FoPass pass);

/* Puts the edited files in the result. */
void fo_run_finish(FoRun *run, FoEmitter *emitter);

/* Reports an item that nests too deeply. */
void fo_run_too_deep(FoRun *run, const FoItem *item);

/* lower.c */

/* Lowers FENV_ROUND in the draft. Returns true if that needs another parse, or has failed. */
bool fo_lower(FoRun *run, FoUnit *unit, const FoPragmas *pragmas);

/* attempts.c */

/* The rewrites that have failed on the item. */
const FoVetoes *fo_attempts_vetoes(FoRun *run, const FoItem *item);

/* Finishes the item's editor. If that fails, vetoes what was stuck. */
bool fo_attempts_finish(FoRun *run, const FoItem *item, FoEditor *editor);

/* Compiles the output if any of it is unusual. If that fails, vetoes a rewrite of each item at
 * fault, or fails the result if there is none left to veto. */
bool fo_attempts_check(FoRun *run, FoEmitter *emitter);

#endif
