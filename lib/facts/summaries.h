/* What the functions that a unit calls may do, as far as the unit shows it. A function whose body
 * is not visible is taken to leave the environment alone (C17 7.6p3). */
#ifndef FO_FACTS_SUMMARIES_H
#define FO_FACTS_SUMMARIES_H

#include "facts/library.h"
#include "facts/pragmas.h"
#include "syntax/tree.h"

/* Each holds for a function if it does so itself or through its callees. */
typedef enum {
  FO_TOUCHES = 1,  /* Reads or changes the environment. */
  FO_LOOSE = 2,    /* Changes the environment or uses the flags, with no pragma. */
  FO_COMPUTES = 4, /* Has ordinary floating-point operations. */
  FO_CONVERTS = 8, /* Converts integers to floating point in ordinary code. */
  FO_LOOPS = 16,
  FO_TAKES_ADDRESSES = 32, /* In C++: it may tell an object from a copy of it. */
  FO_NOTICES_MODE = 64, /* It may round, read the mode, throw, or run code that is not in sight. */
  FO_NEGATES = 128, /* With the next, a compiler may move the sign from an operand to a result. */
  FO_SCALES = 256,  /* Multiplies or divides, in ordinary code. */
  FO_HAS_ARITHMETIC = 512, /* As FO_COMPUTES, but in strict code too. */
} FoEffects;

typedef struct {
  FoDecl *decl; /* The first. */
  FoDecl *definition;
  const char *name;
  const char *family; /* See fo_library_family. Empty if it has no role. */
  FoLibraryRole role;
  FoLibraryTraits traits;
  FoEffects effects;
  bool has_body, is_system;
  bool is_strict;  /* As a whole. */
  bool has_pragma; /* It is strict, or has regions. */
  bool is_barrier; /* It only passes its argument through a fence of its own. */
  bool asm_sets_mode;
  FoTrapBits asm_traps;
  bool has_dependent_calls; /* It is a template, and what it does is not all known. */
  bool has_address_taken;   /* Or it is a lambda. It is known after fo_summaries_all. */
  struct {
    guint64 inputs; /* A bit for the object, and one for each parameter. */
    bool result;
    bool outputs; /* It may store a constant for its caller. */
    bool is_traced, is_queued;
  } known; /* Private to fence/known.c. */
  GPtrArray *callers;
  GPtrArray *callees; /* Without the guesses for dependent calls. */
  FoSource *source;   /* Of its body; or NULL. */
  FoSpan body;
} FoSummary;

/* Of one that is not strict: whether it has regions, or had some before an earlier rewrite. */
bool fo_summary_is_or_was_host(const FoSummary *function);

typedef struct FoSummaries FoSummaries;

FoSummaries *fo_summaries_new(FoUnit *unit, const FoPragmas *pragmas);

FoSummary *fo_summaries_get(FoSummaries *summaries, FoDecl *function);

/* FoSummary: the `callees` of a stretch of a tree's nodes. */
GPtrArray *fo_summaries_callees(FoSummaries *summaries, const FoNode *from, const FoNode *to);

/* Whether code that is not in sight may run the definition. */
bool fo_summaries_is_root(const FoDecl *decl);

/* Reads all such definitions, so that each function knows of its callers. */
void fo_summaries_explore(FoSummaries *summaries);

/* FoDecl: the instances of the templates in the item that the unit's own code leads to. */
const GPtrArray *fo_summaries_instances(FoSummaries *summaries, const FoItem *item);

/* Whether code that has been explored makes a pointer of a generic lambda. No node names that
 * instance. */
bool fo_summaries_misses_lambdas(const FoSummaries *summaries);

/* FoSummary: the user's definitions and lambdas, and all that they lead to. */
const GPtrArray *fo_summaries_all(FoSummaries *summaries);

/* The function that a call reaches; NULL if that is not known. */
FoSummary *fo_summaries_of_call(FoSummaries *summaries, const FoNode *call);

/* What a name may lead to a call of: the function that it names, unless that is harmless and the
 * library's; or a variable at file scope that points to functions, with their effects. Else NULL.
 */
FoSummary *fo_summaries_named(FoSummaries *summaries, const FoNode *name);

/* See fo_guards_candidates. */
const GPtrArray *fo_summaries_candidates(FoSummaries *summaries, const FoNode *call);

/* FoSummary: those that touch the environment, of the functions that a dependent call may reach. */
GPtrArray *fo_summaries_of_dependent(FoSummaries *summaries, const FoNode *call);

/* Whether the function is the user's, and no other has its name. */
bool fo_summaries_is_unique(const FoSummaries *summaries, const FoSummary *callee);

/* Whether the call uses a default argument that computes, and is written under a pragma. */
bool fo_summaries_has_strict_default(const FoSummaries *summaries, const FoNode *call);
bool fo_summaries_default_computes(const FoDecl *parameter);

/* The function that runs when a variable's scope ends, or NULL. */
FoSummary *fo_summaries_of_cleanup(FoSummaries *summaries, FoDecl *variable);

/* The role of the call's function. A call through a pointer that is passed one FE_ rounding macro
 * counts as setting the mode. */
FoLibraryRole fo_summaries_role(FoSummaries *summaries, const FoNode *call);

/* Whether the node is a floating-point operation, or a call that makes ordinary ones. */
bool fo_summaries_computes(FoSummaries *summaries, const FoNode *node);

#endif
