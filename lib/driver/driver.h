/* What the steps of one request share. */
#ifndef FO_DRIVER_DRIVER_H
#define FO_DRIVER_DRIVER_H

#include "edit/output.h"
#include "outline/outline.h"
#include "rounding/rounding.h"
#include "strict/strict.h"

typedef struct {
  const FoRequest *request;
  FoResult *result;
  FoArena *arena;
  FoParser *parser;
  FoDraft *draft;
  FoLowering lowering;
  FoGrowth growth;
  FoHelping helping;
  FoMarking marking;
  GHashTable *items; /* Private to vetoes.c. */
  GHashTable
      *unoptimised;     /* The FoItem and FoInclude that this attempt keeps from GCC's optimiser. */
  bool needs_no_help;   /* The named compiler is known to honour the pragmas. */
  const char *searched; /* Private to fallback.c: a source's text, and what was found in it. */
  bool has_fallbacks;
} FoRun;

/* run.c */

typedef struct {
  bool (*is_relevant)(const FoUnit *);
  /* Makes one attempt at the output, with an emitter of its own. */
  FoOutcome (*attempt)(FoRun *, const FoFacts *, FoEmitter *);
  bool allows_misplaced;      /* A pragma in the middle of a block does not fail the parse. */
  void (*fall_back)(FoRun *); /* May mend a failed result. May be NULL. */
  void (*conclude)(FoRun *, FoUnit *); /* Follows a success, relevant or not. May be NULL. */
} FoPass;

/* Reads the request's file, and makes attempts until one is done or fails. */
FoResult *fo_run(const FoRequest *request, FoPass pass);

/* vetoes.c */

/* The features that have failed on the item, in this parse or an earlier one. */
const FoVetoes *fo_vetoes_of(FoRun *run, const FoItem *item);

/* Gives those that a macro call stood in the way of another chance, once the draft has lost some.
 */
void fo_vetoes_forget_macros(FoRun *run);

/* Finishes the item's editor. False if a feature was stuck, and has been vetoed. */
bool fo_vetoes_finish(FoRun *run, const FoItem *item, FoEditor *editor);

/* Compiles the output if any of it is unusual, and vetoes the features that it has errors in. */
FoOutcome fo_vetoes_check(FoRun *run, FoEmitter *emitter);

/* arms.c */

/* Visits the headers that the source may read, whichever arms are on, until one says to stop. */
bool fo_arms_guess_headers(const FoRun *run, const FoUnit *unit, FoHeaderVisitor visit, void *data);

/* Whether the named compiler may read a header with strict code that this parse has not. */
bool fo_arms_may_hide_header(const FoRun *run, const FoUnit *unit);

/* Gives the unit the #if arms that count for the named compiler. True if that takes a new parse. */
bool fo_arms_settle(FoRun *run, FoUnit *unit, bool has_new_headers);

/* unparsed.c */

/* False, with an error, if Clang may have dropped strict code that no item stands for. */
bool fo_unparsed_is_bounded(const FoFacts *facts, GPtrArray *diagnostics);

/* Protects the strict code that Clang could not parse, and what that may call. */
void fo_unparsed_protect(FoRun *run, const FoFacts *facts, FoEmitter *emitter);

/* unseen.c */

/* Protects or reports the strict code in #if arms that are off. */
void fo_unseen_protect(FoRun *run, const FoFacts *facts, FoEmitter *emitter);

/* Reports the headers with pragmas that only an #include in an arm that is off would read. */
void fo_unseen_report_headers(FoRun *run, FoUnit *unit);

/* flags.c */

/* Whether the compiler's flags count as a pragma. */
bool fo_flags_apply(const FoRun *run, FoUnit *unit);

/* Rewrites the items that only the flags make strict. */
FoOutcome fo_flags_rewrite(FoRun *run, const FoFacts *facts, FoEmitter *emitter, FoSource *source);

/* initializers.c: whether GCC must do without rounding-math in this text. */
bool fo_initializers_need_default_rounding(const FoConfig *config, bool is_cxx_function,
                                           const char *text, size_t size);

/* fallback.c */

/* Keeps GCC from optimising the functions in `span`, which starts and ends between declarations. */
void fo_fallback_span(FoRun *run, FoEditor *editor, FoSpan span);

/* Likewise for the item, with any functions that are made for it. Call it before they are. */
void fo_fallback_item(FoRun *run, FoEditor *editor, const FoItem *item);
void fo_fallback_explain(FoSource *source, const char *name, FoReason reason,
                         GPtrArray *diagnostics);

/* Whether an earlier run made the function for such an item, and so gave up on it too. */
bool fo_fallback_has_taken(const FoItem *item);
bool fo_fallback_is_in_force(FoRun *run, const FoItem *item); /* From an earlier rewrite. */

/* Turns a failed result into the file as it is, with the optimiser off, where that is right. */
void fo_fallback_file(FoRun *run);

#endif
