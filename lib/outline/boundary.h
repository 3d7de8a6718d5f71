/* What it takes to move a region of C into a function of its own. */
#ifndef FO_OUTLINE_BOUNDARY_H
#define FO_OUTLINE_BOUNDARY_H

#include "edit/output.h"
#include "facts/plan.h"
#include "facts/variables.h"

typedef struct FoClosure FoClosure; /* See closure.h. */
typedef struct FoLocals FoLocals;

/* One place that the region jumps to. */
typedef struct {
  FoKind kind;    /* Of the jumps: break, continue, goto or return. */
  FoNode *target; /* NULL for return. */
  GPtrArray *jumps;
} FoExit;

typedef enum {
  FO_BY_VALUE,
  FO_IN_OUT,   /* Passed by value and returned. */
  FO_OUT,      /* Returned. */
  FO_PRIVATE,  /* The new function has one of its own, as no value goes in or out. */
  FO_AS_ARRAY, /* As the pointer that every use turns it into. */
  FO_BY_POINTER,
  FO_BY_REFERENCE, /* Captured by a lambda. */
  FO_HOISTED,      /* Its declaration moves to file scope. */
} FoPassing;

/* A use that the tree does not show: in an OpenMP clause or an attribute. */
typedef struct {
  unsigned token;
  bool names_object; /* As in shared(x), where no expression may stand. */
} FoTokenUse;

typedef struct {
  FoVariable *variable;
  FoPassing passing;
  const char *why; /* For FO_BY_POINTER. */
  FoUse uses;
  unsigned mentions;
  GPtrArray *names;   /* The DeclRefExpr nodes. */
  GArray *token_uses; /* FoTokenUse */
  bool is_constant;   /* A constant expression needs its value or its address. */
  bool is_privatised; /* An OpenMP clause makes copies of it. */
  bool needs_zero;    /* It may be returned without having been set. */
  bool is_idle;       /* The host no longer reads it, and should say so. */
} FoCapture;

typedef struct FoOutline {
  FoRegion *region;
  const char *name; /* Of its new function, once that is written; NULL for a lambda. */
  FoReason barrier; /* Why it cannot be moved. If there is one, the rest is incomplete. */

  GPtrArray *exits;    /* FoExit, in order of first use. */
  bool falls_through;  /* Its end can be reached. */
  bool only_returns;   /* The only way out is `return`. */
  FoNode *yield;       /* The value of a statement expression. */
  FoNode *fallthrough; /* The attribute, if that is its last statement. */

  GPtrArray *captures;       /* FoCapture, in order of declaration. */
  GPtrArray *declarations;   /* The host's other declarations that it names. */
  GPtrArray *function_names; /* __func__ and its kin. */
  GPtrArray *alignments;     /* Each __alignof__ of a capture that has its own alignment. */
  bool calls_host;
  GPtrArray *stale_arms; /* FoDirective: #if arms that are off, and would be wrong if turned on. */
  FoClosure *closure;    /* For C++. */
} FoOutline;

/* What the regions of one host have in common. */
typedef struct FoHost {
  FoFunction *function;
  FoSummaries *summaries;
  FoCfg *cfg;
  FoVariables *variables;
  bool may_be_gcc; /* The output may be compiled by another compiler than Clang. */
  bool calls_setjmp;
  FoNode *closure;       /* One of Clang's blocks, `^{ ... }`; or NULL. */
  GPtrArray *constructs; /* FoConstruct */
  GPtrArray *settings;   /* FoDirective: those that change how the text after them is read. */
  GHashTable *entered;   /* Each label that is jumped to, to a list of the jumps. */
  FoLocals *locals;      /* Private to closure_captures.c. */
} FoHost;

/* `regions` are those that may be moved; no two overlap. */
FoHost *fo_host_new(FoFunction *function, FoSummaries *summaries, const GPtrArray *regions,
                    bool may_be_gcc);

/* outline.c */
FoOutline *fo_outline_analyse(FoHost *host, FoRegion *region);

/* The parts of fo_outline_analyse, in order. Each may set the barrier. */
void fo_barriers_find(FoHost *host, FoOutline *outline);
void fo_exits_find(FoHost *host, FoOutline *outline);
void fo_captures_find(FoHost *host, FoOutline *outline);
void fo_directives_check(FoHost *host, FoOutline *outline);

/* Once it is known which regions move: returns no value that nothing reads. */
void fo_captures_settle(const FoHost *host, const GPtrArray *outlines);

/* The region's text: between its braces, or all of a loop. */
FoSpan fo_outline_span(const FoRegion *region);

/* hoists.c */

/* Whether a declaration that the region names is repeated in the new function, not hoisted. */
bool fo_hoists_is_repeated(const FoNode *declaration);

/* The host's declarations that must move to file scope, in source order: the definitions of tags,
 * and whole declaration statements. NULL, with the barrier set on one outline, if one cannot. */
GPtrArray *fo_hoists_find(const GPtrArray *outlines);

/* directives.c */

/* A stack of the preprocessor's that a directive changes: a macro's name, "#pack" or "#diagnostic".
 * `depth` gets 1 for a push, -1 for a pop, else 0. NULL if it changes none. */
const char *fo_directive_stack(FoSource *source, const FoDirective *directive, int *depth);

/* Whether the conditional directive belongs to a group that does not lie wholly in `span`. */
bool fo_directive_straddles(const FoDirective *directive, FoSpan span);

/* write_function.c: moves the plan's regions into new functions, which it appends to `before`. */
void fo_emit_outlines(FoOutput *output, FoText *before);

/* Appends ", attribute" for each of the host's that its new function needs too. */
void fo_emit_inherit_attributes(const FoDecl *declaration, GString *attributes);

/* write_lambda.c: wraps the plan's regions of C++ in lambdas. */
void fo_emit_lambdas(FoOutput *output);

/* write_hoists.c */

/* Moves the plan's hoists to `before`. */
void fo_emit_hoists(FoOutput *output, FoText *before);

/* write_directives.c */

/* Appends the directives that make the preprocessor read `span` before the host as it does in
 * the host; and those that take them back. */
void fo_emit_enter(FoOutput *output, FoText *text, FoSpan span);
void fo_emit_leave(FoOutput *output, FoText *text, FoSpan span);

/* Appends the directives of moved text that the rest of the host relies on. True if there are any.
 */
bool fo_emit_kept_directives(FoOutput *output, FoText *text, FoSpan span);

/* Makes #if arms that would now be wrong stop the compiler. */
void fo_emit_stale_arms(FoOutput *output, const FoOutline *outline);

/* cost.c: sets each region's action to what would pay, and grows regions where that helps. */
void fo_cost_choose(const FoFacts *facts, FoPlan *plan, const FoVetoes *vetoes);

/* plan.c: whether the host is no longer strict. */
bool fo_plan_frees_host(const FoPlan *plan);

#endif
