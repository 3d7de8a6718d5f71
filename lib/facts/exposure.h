/* Which code is exposed to the environment: it can run in a changed mode, with a trap on, or before
 * a test of the flags. The answer is the same whether or not that code is strict. */
#ifndef FO_FACTS_EXPOSURE_H
#define FO_FACTS_EXPOSURE_H

#include "facts/interpreter.h"

typedef enum { FO_CHANGED_MODE, FO_ENABLED_TRAP, FO_TESTED_FLAGS, FO_RISK_COUNT } FoRisk;

/* One link of the path from exposed code back to an access. */
typedef struct FoCause {
  FoRisk risk;
  /* A call or a name that leads to the code; a function that returns to code out of sight; or, in
   * the last link, the access. */
  const FoNode *node;
  const struct FoCause *next, *last;
} FoCause;

typedef enum {
  FO_POINT_ACCESS,
  FO_POINT_OPERATION, /* It is exposed. A call of the library's arithmetic is one too. */
  FO_POINT_CALL,      /* An exposed call of the user's arithmetic. */
} FoPointKind;

typedef struct {
  FoSpan span;
  FoPointKind kind;
  const FoNode *node;   /* In a tree with no source, which may be of a template's instance. */
  const FoCause *cause; /* NULL for an access. */
  bool sets_mode;       /* An access that changes the mode, or puts it back. */
} FoPoint;

typedef struct {
  const FoCause *entry[FO_RISK_COUNT]; /* Why the function is exposed from its start; or NULL. */
  GArray *points;                      /* FoPoint, by position. */
} FoExposure;

/* False if the unit surely makes no use of the environment. It needs no index. */
bool fo_exposure_is_possible(const FoUnit *unit);

/* Whether any function in the item has a point. The first question analyses the whole unit. */
bool fo_exposure_concerns(FoInterpreter *interpreter, const FoItem *item);

const FoExposure *fo_exposure_of(FoInterpreter *interpreter, const FoNode *function);

/* FoPoint: those of the function that no pragma covers. */
GArray *fo_exposure_uncovered(FoInterpreter *interpreter, const FoFunction *function);

/* Whether the node is no arithmetic, but GCC gets it wrong under the risk unless it is rewritten:
 * FLT_ROUNDS is always 1 there, and isfinite may become a comparison that traps. */
bool fo_exposure_needs_help(FoSummaries *summaries, const FoNode *node, FoRisk risk);

/* The name of a function that may have traps on while this one runs; or NULL. */
const char *fo_exposure_to_traps(FoInterpreter *interpreter, const FoFunction *function);

/* The file and the text of a node of a point or a cause; or NULL. */
FoSource *fo_exposure_locate(const FoNode *node, FoSpan *span);

#endif
