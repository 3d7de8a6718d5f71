/* Loops in strict code: which are vectorised, and what is simplified in the others. */
#ifndef FO_VECTOR_VECTOR_H
#define FO_VECTOR_VECTOR_H

#include "edit/output.h"

/* A plan for each loop of strict code. */
GPtrArray *fo_vector_plan(const FoFacts *facts, const FoPlan *plan);
void fo_vector_write(FoOutput *output, const GPtrArray *loops);
void fo_vector_explain(const FoOutput *output, const GPtrArray *loops, GPtrArray *diagnostics);

/* What the loops of one function have in common. */
typedef struct {
  const FoFunction *function;
  GPtrArray *constructs; /* FoConstruct */
  bool moves_hints; /* The second form may go before a loop's `#pragma GCC unroll` and its kin. */
} FoLoopHost;

FoLoopHost fo_vector_host(const FoFunction *function);

/* Whether an ordinary loop around regions would be vectorised if all of it were strict. */
bool fo_vector_would_vectorise(const FoFacts *facts, const FoLoopHost *host, FoNode *loop);

#endif
