/* Scalar code that changes the mode: fast paths that do so less often, or not at all. */
#ifndef FO_SCALAR_SCALAR_H
#define FO_SCALAR_SCALAR_H

#include "edit/output.h"

typedef struct FoScalarPlan FoScalarPlan;

/* `loops` is what fo_vector_plan gave. It adds the seams to the plan. */
FoScalarPlan *fo_scalar_plan(const FoFacts *facts, FoPlan *plan, const GPtrArray *loops);
void fo_scalar_write(FoOutput *output, const FoScalarPlan *scalar);
void fo_scalar_explain(const FoOutput *output, const FoScalarPlan *scalar, GPtrArray *diagnostics);

#endif
