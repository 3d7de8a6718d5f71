/* The boundary between a region and its host: what crosses it, and where control leaves it. In C it
 * becomes the interface of a new function, and in C++ that of a lambda which is called in place.
 *
 * boundary.c reads a region, plan.c decides which regions move, and write.h leads to the writers.
 */
#ifndef FO_OUTLINE_BOUNDARY_H
#define FO_OUTLINE_BOUNDARY_H

#include "edit/output.h"
#include "facts/variables.h"
#include "syntax/declarator.h"
#include "syntax/macro.h"

/* What the regions of one function have in common. */
typedef struct {
  FoFunction *function;
  FoSummaries *summaries;
  const FoConfig *config;
  FoSource *source;
  FoArena *arena;
  bool is_cxx;
  FoCfg *cfg;
  FoVariables *variables;
  bool calls_setjmp;
  FoNode *block_literal;   /* One of Clang's, `^{ ... }`; or NULL. */
  GPtrArray *constructs;   /* FoConstruct */
  GPtrArray *settings;     /* FoDirective: those that change how the text after them is read. */
  GHashTable *entered;     /* Each label that is jumped to, to a list of the jumps. */
  GHashTable *in_loops;    /* The declarations that a loop names outside the regions. */
  GHashTable *seen;        /* FoToken: the names that the tree accounts for. */
  GHashTable *unseen;      /* Each other word, to its FoUnseen. */
  FoNode *only_result;     /* The declaration of the variable that every return names; or NULL. */
  GHashTable *declarators; /* Each declaration that is repeated from its text, to that text. */
} FoHost;

/* What code that this parse does not show may do with a name. */
typedef struct {
  FoSpan span; /* From the first such use to the last. */
  FoUse uses;
} FoUnseen;

/* One place that the region jumps to. */
typedef struct {
  FoKind kind;    /* Of the jumps: break, continue, goto, return or co_return. */
  FoNode *target; /* NULL for a return. */
  GPtrArray *jumps;
  bool is_deferred; /* It is one return statement, which the host carries out after the call. */
} FoExit;

typedef enum {
  FO_BY_VALUE,
  FO_IN_OUT,     /* Passed by value and returned. */
  FO_OUT,        /* Returned. */
  FO_PRIVATE,    /* The new function has one of its own, as no value goes in or out. */
  FO_AS_ARRAY,   /* As the pointer that every use turns it into. */
  FO_BY_ADDRESS, /* By pointer in C, and by reference in C++. */
  FO_HOISTED,    /* Its declaration moves to file scope. */
} FoPassing;

/* A use that the tree does not show: in an OpenMP clause or an attribute. */
typedef struct {
  unsigned token;
  bool names_object; /* As in shared(x), where no expression may stand. */
} FoTokenUse;

typedef struct {
  FoVariable *variable;
  FoPassing passing;
  const char *why; /* For FO_BY_ADDRESS. */
  FoUse uses;
  unsigned mentions;
  GPtrArray *names;   /* The nodes that name it. */
  GArray *token_uses; /* FoTokenUse */
  FoNode *value;      /* The constant initializer that a private one repeats, or NULL. */
  bool is_constant;   /* A constant expression needs its value or its address. */
  bool is_privatised; /* An OpenMP clause makes copies of it. */
  bool is_shared;     /* Another thread may write it while the region runs. */
  bool needs_zero;    /* It may be returned without having been set. */
  bool is_idle;       /* The host no longer reads it, and should say so. */
  bool is_renamed;    /* A lambda works on a copy with another name. */
} FoCapture;

typedef enum {
  FO_RETURNS_CODE,   /* Which exit was taken, if there is a choice. */
  FO_RETURNS_RESULT, /* The host's result: there is no other way out. */
  FO_RETURNS_IF_ANY, /* Likewise; or nothing, where `if constexpr` discards every return. */
} FoReturning;

/* A name that no lambda can capture: a structured binding, or a member of an anonymous union. */
typedef struct {
  FoNode *declaration; /* Of the binding or the union. */
  GPtrArray *names;    /* Its uses in the lambda. */
  const char *member;  /* The bit-field that a binding names, or NULL. */
} FoAlias;

/* A call that records the function that it is made in. */
typedef struct {
  FoNode *call;
  FoDecl *parameter; /* Whose default does so; null if the call is to source_location::current. */
} FoCallSite;

/* A lambda sees the host's names as the block did, so only what a call changes is to be mended. */
typedef struct {
  /* An object can be built in the place of the host's result only by a lambda that always returns
   * it. So the lambda may take in all from the statement around the region to the host's end. */
  bool takes_tail;
  FoNode *rest; /* From here on, the tail goes in an ordinary lambda inside the first; or NULL. */

  bool is_deduced;       /* The result's type is a placeholder, or what was deduced for one. */
  bool is_last_resort;   /* The result may be moved, or be checked only when it is compiled. */
  bool moves_value;      /* The value that is stored is no trivial one. */
  bool has_inner_names;  /* A function inside it has a __func__ of its own. */
  bool needs_plain_twin; /* The host is constexpr in a dialect where no lambda is. */
  GHashTable *deferred;  /* The return statements of the deferred exits. */
  GPtrArray *moved;      /* Names of the variables that a return or a throw moves from. */
  GPtrArray *aliases;    /* FoAlias */
  GPtrArray *statics;    /* Declarations that move out of the lambda, to keep their symbols. */
  GArray *call_sites;    /* FoCallSite */
} FoLambda;

typedef struct {
  FoHost *host;
  FoRegion *region;
  FoNode *first,
      *end;         /* The nodes inside. They are the region's, unless a lambda takes the tail. */
  FoReason barrier; /* Why it cannot be moved. If there is one, the rest is incomplete. */
  const char *name; /* Of its new function, once that is written; NULL for a lambda. */

  GPtrArray *exits;    /* FoExit, in order of first use. */
  bool falls_through;  /* Its end can be reached. */
  FoNode *yield;       /* The value of a statement expression. */
  FoNode *fallthrough; /* The attribute, if that is its last statement. */
  FoEnding ending;

  FoReturning returning;
  const FoType *result; /* Of the host; or of the value that a co_return is given. */
  bool stores_value;    /* Besides a code, the value of a return statement comes back. */

  GPtrArray *captures;       /* FoCapture, in order of declaration. */
  GHashTable *named;         /* Each declaration of the host that it names, to its FoCapture. */
  GPtrArray *function_names; /* __func__ and its kin. */
  GPtrArray *stale_arms; /* FoDirective: #if arms that are off, and would be wrong if turned on. */

  /* For C. */
  GPtrArray *declarations; /* The host's declarations that it names, other than variables. */
  GPtrArray *alignments;   /* Each __alignof__ of a capture that has its own alignment. */
  bool calls_host;
  bool has_odd_types; /* Some type cannot be written as it stands in the host. */

  FoLambda *lambda; /* For C++; else NULL. */
} FoBoundary;

#define FO_FOR_BOUNDARY(node, boundary)                                                            \
  for (FoNode *node = (boundary)->first; node < (boundary)->end; node++)

static inline bool fo_boundary_holds(const FoBoundary *boundary, const FoNode *node) {
  return boundary->first <= node && node < boundary->end;
}

/* Whether the node is a return statement that the host carries out. */
static inline bool fo_boundary_defers(const FoBoundary *boundary, const FoNode *node) {
  return boundary->lambda && fo_kind_is_statement(node->kind) &&
         g_hash_table_contains(boundary->lambda->deferred, node);
}

/* boundary.c */

/* `regions` are those that may be moved; no two overlap. */
FoHost *fo_host_new(const FoFacts *facts, FoFunction *function, const GPtrArray *regions);

FoBoundary *fo_boundary_new(FoHost *host, FoRegion *region);
FoBoundary *fo_boundary_read(FoHost *host, FoRegion *region);

/* Sets the barrier, unless there is one. */
void fo_boundary_refuse(FoBoundary *boundary, const char *rule, unsigned offset,
                        const char *message);

/* The region's text: between its braces, or all of a loop. */
FoSpan fo_region_inside(const FoRegion *region);

/* The parts of fo_boundary_read, in order. Each may set the barrier. */
void fo_barriers_find(FoBoundary *boundary);
void fo_exits_find(FoBoundary *boundary);
FoBoundary *fo_lambda_settle(FoBoundary *block); /* It may give a wider one in its place. */
void fo_captures_find(FoBoundary *boundary);
void fo_lambda_find_names(FoBoundary *boundary);
void fo_directives_check(FoBoundary *boundary);

/* passing.c */

void fo_passing_choose(FoBoundary *boundary);

/* Whether a try block holds the node, but not the declaration. */
bool fo_passing_is_in_try(const FoNode *node, const FoNode *declaration);

/* Whether another instantiation or configuration may make the variable a reference or an object. */
bool fo_passing_has_open_type(const FoHost *host, const FoVariable *variable);

/* Once it is known which regions of C move: returns no value that nothing reads. */
void fo_passing_settle(const FoHost *host, const GPtrArray *boundaries);

/* lambda.c: whether the function is a lambda that an earlier rewrite made for a tail. */
bool fo_lambda_is_tail(FoSummaries *summaries, const FoFunction *function);

/* lambda_returns.c */

/* False if the returns cannot be served with the lambda as it is. */
bool fo_lambda_find_returns(FoBoundary *boundary);

/* Finds the host's variables that a `throw` moves from. */
void fo_lambda_find_throws(FoBoundary *boundary);

/* Whether the node is `if constexpr`. */
bool fo_lambda_may_discard(FoNode *node);

/* Whether the statement is a return with a value that is not void. */
bool fo_return_has_value(const FoBoundary *boundary, const FoNode *jump);

/* hoists.c */

/* Whether a declaration that the region names is repeated in the new function, not hoisted. */
bool fo_hoists_is_repeated(const FoNode *declaration);

/* The host's declarations that must move to file scope, in source order: the definitions of tags,
 * and whole declaration statements. NULL, with the barrier set on one boundary, if one cannot. */
GPtrArray *fo_hoists_find(const GPtrArray *boundaries);

/* directives.c */

/* The text to repeat a declaration from, or NULL if its type says it all. For the host, that is its
 * result's. With `drops_bound`, an array's first bound is not needed. It may set the barrier. */
const FoDeclarator *fo_in_place_declarator(FoBoundary *boundary, FoNode *declaration,
                                           bool drops_bound);

/* Whether the source is edited in place, and another configuration may declare it otherwise. */
bool fo_in_place_is_conditional(const FoBoundary *boundary, FoNode *declaration);

/* Sets the barrier for something that an edit in place could not keep following. */
void fo_in_place_refuse(FoBoundary *boundary, FoNode *cause);

/* A stack of the preprocessor's that a directive changes: a macro's name, "#pack" or "#diagnostic".
 * `depth` gets 1 for a push, -1 for a pop, else 0. NULL if it changes none. */
const char *fo_directive_stack(FoSource *source, const FoDirective *directive, int *depth);

/* Whether the conditional directive belongs to a group that does not lie wholly in `span`. */
bool fo_directive_straddles(const FoDirective *directive, FoSpan span);

#endif
