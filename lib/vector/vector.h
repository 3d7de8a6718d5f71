/* Loops in strict code: which run as SIMD, and what is simplified in the others. */
#ifndef FO_VECTOR_VECTOR_H
#define FO_VECTOR_VECTOR_H

#include "facts/plan.h"
#include "vector/loop.h"

typedef struct {
  FoNode *node;
  FoVectorLoop *vector; /* NULL if it stays scalar. */
  FoReason reason;
  FoNode *nest;      /* The loop before which traps are looked for: this one, or one around it. */
  GPtrArray *exacts; /* FoExact */
} FoLoopPlan;

/* A literal that is written another way, with the same result and flags in every mode. */
typedef struct {
  FoNode *literal;
  double value;
  enum CXTypeKind type;
  FoNode *division; /* If not NULL, it becomes a multiplication. */
} FoExact;

/* loops.c */

/* Fills the plan's `loops`, once it is known what happens to each region. */
void fo_loops_plan(const FoPlanner *planner, FoPlan *plan, const FoVetoes *vetoes);

FoLoopHost fo_loops_host(const FoPlanner *planner, const FoFunction *function);

/* Whether an ordinary loop around regions would run as SIMD if all of it were strict. */
bool fo_loops_would_widen(const FoPlanner *planner, FoLoopHost *host, FoNode *loop);

/* The semicolon or brace that ends a statement. */
unsigned fo_loops_last_token(FoNode *statement);

/* exact.c: the simplifications in the loop, but not in the loops inside it. */
GPtrArray *fo_exact_find(const FoPlanner *planner, const FoCode *code, FoNode *loop);

#endif
