/* What it takes to turn a region of C++ into a lambda that is called where it stands. The lambda
 * sees the host's names as the block did, so only what a call changes has to be mended. */
#ifndef FO_OUTLINE_CLOSURE_H
#define FO_OUTLINE_CLOSURE_H

#include "outline/boundary.h"
#include "syntax/tree.h"

typedef enum {
  FO_RETURNS_CODE,   /* The number of the exit that was taken, if there is a choice. */
  FO_RETURNS_RESULT, /* The host's result: the lambda has no other way out. */
  FO_RETURNS_IF_ANY, /* Likewise; or nothing, where `if constexpr` discards every return. */
} FoReturning;

/* What the block does to the environment last of all. */
typedef enum { FO_ENDS_PLAINLY, FO_ENDS_WITH_CALL, FO_ENDS_WITH_GUARD } FoEnding;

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

struct FoClosure {
  FoNode *first, *end; /* The nodes that go in the lambda. */

  /* An object can be built in the place of the host's result only by a lambda that always returns
   * it. So the lambda may take in all from the statement around the region to the host's end. */
  bool takes_tail;
  FoNode *rest; /* From here on, the tail goes in an ordinary lambda inside the first; or NULL. */

  FoEnding ending;
  FoReturning returning;
  const FoType *result;  /* Of the host; or of the value that a co_return is given. */
  bool is_deduced;       /* `result` is a placeholder, or what was deduced for one. */
  bool assumes_trivial;  /* The output checks that a dependent result can be copied unseen. */
  GPtrArray *deferred;   /* The return statements that the host carries out after the call. */
  GPtrArray *stored;     /* Those that leave their value in a variable of the host. */
  GPtrArray *moved;      /* Names of the host's variables that a return statement moves from. */
  GPtrArray *copies;     /* FoCapture: the lambda works on a copy with another name. */
  GPtrArray *aliases;    /* FoAlias */
  GPtrArray *statics;    /* Declarations that move out of the lambda, to keep their symbols. */
  GArray *call_sites;    /* FoCallSite */
  bool has_inner_names;  /* A function inside it has a __func__ of its own. */
  bool needs_plain_twin; /* The host is constexpr in a dialect where no lambda is. */
};

#define FO_FOR_CLOSURE(node, closure)                                                              \
  for (FoNode *node = (closure)->first; node < (closure)->end; node++)

static inline bool fo_closure_holds(const FoClosure *closure, const FoNode *node) {
  return closure->first <= node && node < closure->end;
}

/* closure.c */
FoOutline *fo_closure_analyse(FoHost *host, FoRegion *region);

/* Whether the function is a lambda that an earlier rewrite made for a tail. */
bool fo_closure_is_tail(FoSummaries *summaries, const FoFunction *function);

/* The parts of fo_closure_analyse. Each may set the barrier. */

/* False if the returns can be served only by a lambda that takes the tail. */
bool fo_closure_find_returns(FoHost *host, FoOutline *outline);
void fo_closure_find_captures(FoHost *host, FoOutline *outline);
void fo_closure_find_names(FoHost *host, FoOutline *outline);

/* Whether the node is `if constexpr`. */
bool fo_closure_may_discard(FoNode *node);

#endif
