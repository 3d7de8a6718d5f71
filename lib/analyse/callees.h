/* What the functions that a unit calls may do, as far as the unit shows it. A function whose body
 * is not visible is taken to leave the environment alone (C17 7.6p3). */
#ifndef FO_CALLEES_H
#define FO_CALLEES_H

#include "analyse/library.h"
#include "find/pragmas.h"
#include "parse/tree.h"

/* Each holds for a function if it does so itself or through its callees. */
typedef enum {
  FO_TOUCHES = 1,  /* Reads or changes the environment. */
  FO_LOOSE = 2,    /* Changes the environment or uses the flags, with no pragma. */
  FO_COMPUTES = 4, /* Has ordinary floating-point operations. */
  FO_CONVERTS = 8, /* Converts integers to floating point in ordinary code. */
  FO_LOOPS = 16,
  FO_TAKES_ADDRESSES = 32, /* In C++: it may tell an object from a copy of it. */
} FoEffects;

typedef struct {
  CXCursor cursor; /* Canonical. */
  CXCursor definition;
  const char *name;
  FoLibraryRole role;
  FoEffects effects;
  bool has_body, is_system, never_returns;
  bool is_strict;  /* As a whole. */
  bool has_pragma; /* It is strict, or has regions. */
  bool asm_sets_mode;
  bool has_dependent_calls; /* It is a template, and what it does is not all known. */
  GPtrArray *callers;
} FoCallee;

typedef struct FoCallees FoCallees;

FoCallees *fo_callees_new(FoUnit *unit, const FoPragmas *pragmas);

FoCallee *fo_callees_get(FoCallees *callees, CXCursor function);

/* The function that a CallExpr calls; NULL if that is not known. */
FoCallee *fo_callees_of_call(FoCallees *callees, const FoNode *call);

/* What a DeclRefExpr may lead to a call of: the function that it names, unless that is the
 * library's; or a variable at file scope that points to functions, with their effects. Else NULL.
 */
FoCallee *fo_callees_named(FoCallees *callees, CXCursor name);

/* See fo_guards_candidates. */
const GArray *fo_callees_candidates(FoCallees *callees, const FoNode *call);

/* FoCallee: those that touch the environment, of the functions that a dependent call may reach. */
GPtrArray *fo_callees_of_dependent(FoCallees *callees, const FoNode *call);

/* Whether the function is the user's, and no other has its name. */
bool fo_callees_is_unique(const FoCallees *callees, const FoCallee *callee);

/* Whether the call uses a default argument that computes, and is written under a pragma. */
bool fo_callees_has_strict_default(const FoCallees *callees, const FoNode *call);

/* The function that runs when a variable's scope ends, or NULL. */
FoCallee *fo_callees_of_cleanup(FoCallees *callees, CXCursor variable);

/* The role of the call's function. A call through a pointer that is passed one FE_ rounding macro
 * counts as setting the mode. */
FoLibraryRole fo_callees_role(FoCallees *callees, const FoNode *call);

/* Whether the node is a floating-point operation, or a call that makes ordinary ones. */
bool fo_callees_computes(FoCallees *callees, const FoNode *node);

/* The argument of a call, or NULL. A member function's object is not one. */
FoNode *fo_call_argument(const FoNode *call, unsigned index);

#endif
