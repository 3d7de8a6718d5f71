/* Chooses the loops to widen. */
#include "plan/loops.h"

void fo_loops_plan(const FoPlanner *planner, FoPlan *plan, const FoVetoes *vetoes) {
  (void)planner, (void)plan, (void)vetoes;
}
