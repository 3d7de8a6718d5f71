/* Outlining: moves regions into functions and lambdas of their own, where that is safe and pays. */
#ifndef FO_OUTLINE_OUTLINE_H
#define FO_OUTLINE_OUTLINE_H

#include "edit/output.h"

FoPlan *fo_outline_plan(const FoFacts *facts, FoFunction *function, const FoVetoes *vetoes);
void fo_outline_write(FoOutput *output);

/* Adds a remark or a warning for each region, and what --verify needs to know. */
void fo_outline_explain(const FoOutput *output, FoResult *result);

#endif
