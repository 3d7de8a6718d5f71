/* What is to be done with one function, and why. The rewrite and the reports both follow it. */
#ifndef FO_FACTS_PLAN_H
#define FO_FACTS_PLAN_H

#include "facts/interpreter.h"
#include "outline/boundary.h"

/* Who may compile the output. */
typedef struct {
  bool gcc, clang;
  bool clang_is_strict;       /* Clang implements the pragmas for this target. */
  const char *no_environment; /* Why the target has no rounding modes or flags; or NULL. */
} FoTarget;

FoTarget fo_target_of(FoUnit *unit);

/* The `#if` condition that holds where Clang implements the pragmas. */
char *fo_target_strict_condition(void);

/* The kinds of rewrite. One that fails on an item is not tried on it again. */
typedef enum {
  FO_FEATURE_LOOPS,
  FO_FEATURE_OUTLINES,
  FO_FEATURE_FENCES,
  FO_FEATURE_COUNT
} FoFeature;

typedef struct {
  FoReason of[FO_FEATURE_COUNT];
} FoVetoes;

typedef struct {
  FoUnit *unit;
  FoTarget target;
  FoSummaries *summaries;
  FoInterpreter *interpreter;
} FoPlanner;

typedef enum {
  FO_LEAVE,
  FO_OUTLINE,
  FO_FENCE_IN_LINE, /* It loses its pragma, and its operations get pins. */
} FoAction;

typedef struct {
  FoRegion *region; /* Several plans share a widened one. */
  FoDirective *pragma;
  FoAction action;
  FoReason reason;
  bool is_refusal;    /* It would have paid to move it, so the user is warned. */
  FoOutline *outline; /* For FO_OUTLINE. */
} FoRegionPlan;

typedef enum {
  FO_NO_FENCE,
  FO_FENCE,      /* Needed only where the compiler ignores the pragma. */
  FO_PIN,        /* Needed under every compiler. */
  FO_PIN_OBJECT, /* Likewise, for a value that fits no register. */
} FoStrength;

typedef enum {
  FO_FORM_VALUE,   /* F(x) */
  FO_FORM_CAST,    /* F((T)x), for an implicit conversion. */
  FO_FORM_ASSIGN,  /* x = F(F(x) + y), for x += y and x++. */
  FO_FORM_POINTER, /* *F(&x), for the x of x += y when it cannot be written twice. */

  /* These are for C++. */
  FO_FORM_COPY,     /* Like the next, but a small object may be copied, and so stay in registers. */
  FO_FORM_OPERAND,  /* Of a dependent operator: fenced if it is a scalar, pinned if an object. */
  FO_FORM_PLACE,    /* Likewise, and it stays an lvalue. */
  FO_FORM_UPDATE,   /* F(((void)(x += y), x)) */
  FO_FORM_AFTER,    /* A statement after the declaration of a variable. */
  FO_FORM_FUNCTION, /* The C library's function, in the place of an overloaded name. */
} FoForm;

typedef struct {
  FoNode *node;
  FoStrength strength;
  FoForm form;
  bool is_minor; /* It only serves the flag of a comparison. */
} FoFence;

typedef struct {
  FoFunction *function;
  FoHost *host;         /* NULL if no region was considered for outlining. */
  GPtrArray *regions;   /* FoRegionPlan */
  GPtrArray *outlines;  /* FoOutline, of the regions that move. */
  GPtrArray *hoists;    /* See fo_hoists_find. */
  GPtrArray *loops;     /* See loops.h. */
  bool has_hazard;      /* Code outside the regions depends on the environment. */
  bool is_settled;      /* It is a lambda that was made for its regions. */
  GArray *fences;       /* FoFence, each before those inside it. */
  bool needs_own_frame; /* GCC must not mix its caller's arithmetic into it. */
  FoReason fallback;    /* Why it cannot be fenced, so that GCC must not optimise it. */
} FoPlan;

/* plan.c */
FoPlan *fo_plan_function(const FoPlanner *planner, FoFunction *function, const FoVetoes *vetoes);

/* Whether the host is no longer strict. */
bool fo_plan_frees_host(const FoPlan *plan);

/* cost.c: sets each region's action to what would pay, and widens regions where that helps. */
void fo_cost_choose(const FoPlanner *planner, FoPlan *plan, const FoVetoes *vetoes);

/* fences.c */
void fo_fences_plan(const FoPlanner *planner, FoPlan *plan, const FoVetoes *vetoes);

/* Whether pins alone give the block the bits and flags that Clang's strict code does. */
bool fo_fences_suffice(const FoPlanner *planner, const FoRegion *region);

#endif
