/* The two versions of a file side by side, and the stages that work on them. */
#ifndef FENV_OUTLINE_VERIFY_COMPARISON_H
#define FENV_OUTLINE_VERIFY_COMPARISON_H

#include "compile.h"
#include "fenv-outline/verify.h"

typedef struct {
  const FoClang *clang;
  const GPtrArray *regions; /* FoOutlined: what the rewriter says that it did. */
  bool for_gcc;
  FoIr *before, *after;
  FoIr *before_optimised, *after_optimised;
  GPtrArray *unseen_regions; /* FoOutlined: those whose host emits no code. */
  GHashTable *instances;     /* The original's functions: a GQueue for each place and name. */
} FoComparison;

/* Sets the functions' partners and roles, and which operations belong to a host. */
void fo_pair_functions(FoComparison *comparison);

/* A function of the original with the same source as `function`, or NULL if that one is new. Unlike
 * a partner, it may be another instance of the same template. */
const FoIrFunction *fo_pair_source_of(const FoComparison *comparison, const FoIrFunction *function);

/* Sets the operations' partners. Needs the functions paired. */
void fo_pair_operations(const FoComparison *comparison);

/* Appends an error for each violation, and says which checks do not apply. */
void fo_check_comparison(const FoComparison *comparison, GPtrArray *diagnostics);

/* The functions of `ir` that will get a row and that both versions have. Needs them paired. */
GPtrArray *fo_table_shared_functions(const FoIr *ir);

FoTable *fo_table_new(const FoComparison *comparison);
void fo_table_free(FoTable *table);

/* The function as a message or the table names it. */
char *fo_function_label(const FoIrFunction *function);

#endif
