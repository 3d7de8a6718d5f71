/* A fast path does the work of some statements, from their typed form, with fewer changes of mode.
 * They stay as its slow path, for when a trap handler or the operands could tell the two apart.
 *
 *   plan.c          finds the statements;
 *   calls.c         drops or replaces single calls that no path serves;
 *   method.c        chooses how to serve them, if that pays;
 *   write.c         writes the conditions, and puts the path in its place;
 *   names.c         chooses its variables;
 *   write_values.c  writes its statements;
 *   explain.c       reports. */
#ifndef FO_SCALAR_PATH_H
#define FO_SCALAR_PATH_H

#include "scalar/scalar.h"
#include "vector/write.h"

typedef enum {
  FO_BY_CORRECTING, /* It sets no mode, and corrects each result by the sign of its error. */
  FO_BY_MERGING,    /* It sets a mode only where an operation needs another. */
  FO_BY_HOISTING,   /* It is a loop, which sets one mode before it starts. */
} FoMethod;

/* For one instance of a template, or for plain code. */
typedef struct {
  FoCountedLoop *code;
  const char *instance; /* The test for that, or NULL. */
  FoMethod method;
  unsigned switches; /* How many it makes. */
  FoValue *mode;     /* The one that a loop sets. */
  bool carries_mode; /* A loop must start in the mode that its iterations leave. */
  bool may_fuse;     /* It is right only where no product is fused with a sum. */
  GPtrArray *apart;  /* FoOverlap: a store that is put off, and a later load. */
} FoPath;

typedef struct {
  FoNode *first, *last; /* As they are written. */
  GPtrArray *paths;     /* FoPath, all with one method. */
} FoStretch;

struct FoScalarPlan {
  GPtrArray *stretches; /* FoStretch */
  GPtrArray *calls;     /* FoNode: for calls.c. */
  GArray *obstacles;    /* FoReason */
};

/* calls.c */

bool fo_call_is_unobserved(const FoFacts *facts, const FoFunction *function, FoNode *statement);
bool fo_call_clears_slowly(FoNode *statement);

/* Whether the function may be inlined among ordinary arithmetic. That could sink past the branch in
 * FENV_CLEAR_FLAGS, and so past the clearing. */
bool fo_call_may_join_ordinary_code(const FoFacts *facts, const FoFunction *function);
void fo_call_write(FoOutput *output, FoNode *call);
const char *fo_call_describe(FoNode *call);

/* method.c. Each may decline the code. */

/* Whether some operation rounds in a mode that the code sets. */
bool fo_path_has_work(const FoCountedLoop *code);

void fo_path_choose(FoPath *path);
void fo_path_choose_for_loop(FoPath *path, FoNode *loop);

/* Whether the loop's first clause goes before both of its forms, so that conditions can name what
 * it declares. */
bool fo_path_lifts(FoNode *loop);

/* Whether the operation rounds in a mode that may not be the one in force. */
bool fo_path_corrects(const FoPath *path, const FoValue *value);

/* Whether a list in braces can give the result. */
bool fo_path_lists_result(const FoType *type);

typedef struct {
  FoLoopWriter *lines;
  const FoPath *path;
  const char *slow_path; /* The label. */
  GHashTable *names;     /* FoValue to the name of its variable. */
  GHashTable *counts;    /* FoValue to how many use it. */
  GHashTable *fresh;     /* FoValue: those that have come out of a fence in this mode and arm. */
} FoPathWriter;

/* names.c */

void fo_path_choose_names(FoPathWriter *writer);
unsigned fo_path_count_uses(const FoPathWriter *writer, const FoValue *value);
bool fo_path_fuses(const FoPath *path, const FoValue *value);

/* write_values.c */

void fo_path_write_value(FoPathWriter *writer, const FoValue *value);
void fo_path_write_variables(FoPathWriter *writer, int depth);
void fo_path_write_statements(FoPathWriter *writer, int depth);
void fo_path_write_switch(FoPathWriter *writer, const FoValue *mode, int depth);
void fo_path_write_return(FoPathWriter *writer, int depth);

static inline bool fo_path_needs_fences(const FoPath *path) {
  return path->code->facts->config->gcc || !path->code->facts->unit->target.clang_is_strict;
}

#endif
