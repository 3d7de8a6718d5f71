/* Loops in strict code: which run as SIMD, and what is simplified in the others. */
#ifndef FO_VECTOR_VECTOR_H
#define FO_VECTOR_VECTOR_H

#include "edit/output.h"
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
  FoTypeKind type;
  FoNode *division; /* If not NULL, it becomes a multiplication. */
} FoExact;

/* loops.c */

/* FoLoopPlan, for each loop of strict code. */
GPtrArray *fo_vector_plan(const FoFacts *facts, const FoPlan *plan);
void fo_vector_write(FoOutput *output, const GPtrArray *loops);
void fo_vector_explain(const FoOutput *output, const GPtrArray *loops, GPtrArray *diagnostics);

FoLoopHost fo_loops_host(const FoFacts *facts, const FoFunction *function);

/* Whether an ordinary loop around regions would run as SIMD if all of it were strict. */
bool fo_loops_would_widen(const FoFacts *facts, FoLoopHost *host, FoNode *loop);

/* exact.c: the simplifications in the loop, but not in the loops inside it. */
GPtrArray *fo_exact_find(const FoFacts *facts, const FoCode *code, FoNode *loop);

#endif
