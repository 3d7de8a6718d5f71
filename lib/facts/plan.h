/* What the features share: the facts of a unit, and where the strict code of a function will
 * stand. */
#ifndef FO_FACTS_PLAN_H
#define FO_FACTS_PLAN_H

#include "facts/exposure.h"
#include "facts/implicit.h"
#include "facts/openmp.h"
#include "facts/operations.h"
#include "facts/reason.h"

/* What is known of a unit, or is found out on demand. */
typedef struct {
  FoUnit *unit;
  const FoConfig *config;
  const FoPragmas *pragmas;
  FoSummaries *summaries;
  FoInterpreter *interpreter;
  bool tests_invalid; /* The user's code may look at that flag, or trap on it. */
  bool tests_flags;   /* Likewise, any flag. */
  bool takes_commas;  /* See fo_implicit_takes_commas. */
} FoFacts;

static inline FoFacts fo_facts_of(FoUnit *unit, const FoPragmas *pragmas) {
  FoSummaries *summaries = fo_summaries_new(unit, pragmas);
  return (FoFacts){
      unit,
      unit->config,
      pragmas,
      summaries,
      fo_interpreter_new(unit, summaries),
      fo_unit_user_matches(unit, "FE_INVALID|fe(test|enable)except\\s*\\(\\s*FE_ALL_EXCEPT"),
      fo_unit_user_matches(
          unit,
          "FE_(IN|UNDER|OVER|DIV|ALL)|_MM_\\w*EXCEPT|fe\\w+except|getcsr|mxcsr|fps[cr]|fflags"),
      fo_implicit_takes_commas(unit)};
}

/* How an attempt at a unit ends. */
typedef enum {
  FO_DONE,
  FO_PLAN_AGAIN,  /* A feature has been vetoed on some item. */
  FO_PARSE_AGAIN, /* The draft has been patched, or macros are to be written out in it. */
  FO_FAILED,      /* An error has been reported. */
} FoOutcome;

/* They are listed from the best to the worst. */
static inline FoOutcome fo_outcome_worse(FoOutcome a, FoOutcome b) {
  return MAX(a, b);
}

/* The kinds of rewrite, in the order in which they are best given up. */
typedef enum {
  FO_FEATURE_STATICS,
  FO_FEATURE_SWITCHES,
  FO_FEATURE_LOOPS,
  FO_FEATURE_OUTLINES,
  FO_FEATURE_FENCES,
  FO_FEATURE_OUTER_FENCES, /* Those outside macro calls, once the others cannot be written. */
  FO_FEATURE_COUNT,        /* As the owner of an edit: none of them. */
} FoFeature;

/* Why a feature that has failed on an item is not to be tried on it again. */
typedef struct {
  FoReason of[FO_FEATURE_COUNT];
} FoVetoes;

typedef enum {
  FO_LEAVE,
  FO_OUTLINE,
  FO_FENCE_IN_LINE, /* It loses its pragma, and its operations get fences. */
} FoAction;

typedef struct {
  FoRegion *region; /* Several plans share one that has been grown. */
  FoDirective *pragma;
  FoAction action;
  FoReason reason;
  bool is_refusal; /* It would have paid to move it, so the user is warned. */
} FoRegionPlan;

typedef enum { FO_RETURN_KEPT, FO_RETURN_STORED, FO_RETURN_DEFERRED } FoReturn;

/* Outlining makes it, and the other features work within it. */
typedef struct {
  const FoFacts *facts;
  FoFunction *function;
  const FoVetoes *vetoes;
  GPtrArray *regions;  /* FoRegionPlan */
  bool has_hazard;     /* Code outside the regions depends on the environment. */
  bool is_settled;     /* It is a lambda that was made for its regions. */
  GHashTable *seams;   /* The offsets at which a fast path leaves and rejoins the code; or NULL. */
  GHashTable *returns; /* The offset of each `return` that outlining rewrites, to a FoReturn. */
} FoPlan;

#endif
