/* The OpenMP constructs of a function. */
#ifndef FO_FACTS_OPENMP_H
#define FO_FACTS_OPENMP_H

#include "facts/regions.h"

typedef struct {
  FoDirective *pragma;
  const FoToken *tokens; /* Of its file. */
  FoNode *statement;     /* The one after it; NULL if the block ends there. */
  bool forks;            /* Other threads may run the statement. */
} FoConstruct;

GPtrArray *fo_openmp_constructs(const FoFunction *function);

/* Whether the name of the directive, as `parallel for simd`, has one of the `words`. */
bool fo_openmp_says(const FoConstruct *construct, const char *words);

/* The innermost construct that forks around `node`, or NULL. */
const FoConstruct *fo_openmp_around(const GPtrArray *constructs, const FoNode *node);

/* The first use in the construct's statement of a name from one of its clauses; or NULL. */
const FoNode *fo_openmp_use_of(const FoConstruct *construct, const FoToken *name);

/* Calls `visit` for each name in a clause of the construct. */
void fo_openmp_visit_names(const FoConstruct *construct,
                           void (*visit)(const FoToken *name, const FoToken *clause, void *data),
                           void *data);

#endif
