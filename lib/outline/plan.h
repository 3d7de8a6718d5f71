/* Outlining's own part of a function's plan. */
#ifndef FO_OUTLINE_PLAN_H
#define FO_OUTLINE_PLAN_H

#include "outline/boundary.h"

/* Each of FoPlan.regions is one. */
typedef struct {
  FoRegionPlan plan;
  FoBoundary *boundary; /* NULL unless it is outlined. Several may share one. */
} FoChoice;

/* Each FoPlan is one. */
typedef struct {
  FoPlan plan;
  GPtrArray *boundaries; /* FoBoundary: those that move. */
  GPtrArray *hoists;     /* See fo_hoists_find. NULL for C++. */
} FoOutlining;

/* cost.c: sets each region's action to what would pay, and grows regions where that helps. */
void fo_cost_choose(const FoFacts *facts, FoPlan *plan);

/* instances.c: whether it is a template, and none of its instances has a hazard. */
bool fo_instances_are_safe(const FoFacts *facts, const FoFunction *function);

/* plan.c: whether the host is no longer strict. */
bool fo_plan_frees_host(const FoPlan *plan);

#endif
