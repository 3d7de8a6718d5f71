/* Loops in strict code that run as SIMD. */
#ifndef FO_LOOPS_H
#define FO_LOOPS_H

#include "plan/plan.h"

/* Fills the plan's `loops`, once it is known what happens to each region. */
void fo_loops_plan(const FoPlanner *planner, FoPlan *plan, const FoVetoes *vetoes);

#endif
