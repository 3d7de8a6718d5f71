/* What FENV_ROUND asks of each operation, call and constant (C23 7.6.2). */
#ifndef FO_ROUNDING_NEEDS_H
#define FO_ROUNDING_NEEDS_H

#include "facts/modes.h"
#include "facts/plan.h"

/* round_needs.c */

/* The mode of an FE_ macro, or of NULL for FE_DYNAMIC. FO_ANY_MODE if there is none. */
FoMode fo_mode_named(const char *name);
const char *fo_mode_name(FoMode mode);

/* The direction of a FENV_ROUND pragma, as written; NULL for any other directive. */
const char *fo_round_direction(const FoDirective *directive);

typedef struct {
  FoMode scope; /* What the pragmas say at the node. */
  FoMode own;   /* What its own operation or call must run in. */
  FoMode all;   /* The set for its whole subtree. */
  /* It, or a part, runs code that no switch can precede: a destructor, a handler, a thread. */
  bool stays_dynamic : 1;
  bool has_undirected : 1; /* Some need in it lies outside the scope of every direction. */
  bool is_apart : 1;       /* It runs at another time or in another thread than its parent. */
  bool forks : 1;          /* It is the statement of an OpenMP construct that other threads run. */
} FoNeed;

typedef struct {
  FoUnit *unit;
  const FoPragmas *pragmas;
  FoSummaries *summaries;
} FoRounding;

/* One FoNeed for each node of the code's tree. */
FoNeed *fo_round_needs(FoRounding *rounding, const FoCode *code);

/* round_templates.c */

/* Whether the expression's type depends on a template's parameters. */
bool fo_round_is_dependent(const FoNode *node);

/* Whether the node is an operation or a conversion for some arguments of its template. */
bool fo_round_may_compute(const FoNode *node);

/* Adds to `names` the template parameter that must be no class for the node, which has the need
 * `need`, to be lowered rightly. False if that would not be enough. */
bool fo_round_find_parameter(const FoNode *node, FoNeed need, GPtrArray *names);

/* round_constants.c */

typedef struct {
  FoNode *node;
  long double value;
  const char *suffix;
} FoConstant;

/* Appends the literals and constant expressions that a direction gives another value than they
 * would have without it. Returns what is wrong if one cannot be computed. */
FoReason fo_round_constants(FoRounding *rounding, const FoCode *code, const FoNeed *needs,
                            GArray *constants);

#endif
