/* How the files of this folder work on the fences of one tree. */
#ifndef FO_FENCE_MARKS_H
#define FO_FENCE_MARKS_H

#include "fence/fence.h"

/* Where a fence F goes. Of two on one node, the earlier goes outside. */
typedef enum {
  FO_FORM_BEFORE,  /* x = F(x); before the statement that reads the variable. */
  FO_FORM_AFTER,   /* (void)F(x); after the declaration of an object. */
  FO_FORM_ELEMENT, /* The variable of a range-based for gets an initializer. */
  FO_FORM_RESULT,  /* FENV_FENCE_RESULT(T, x) return x; where x may also be an object. */
  FO_FORM_TEST,    /* FENV_FENCE_TEST(x != 0), for a number that is tested for truth. */
  FO_FORM_SIGNAL,  /* FENV_SIGNALLING(x), for an operand of `<` where that would be quiet. */
  FO_FORM_UNFOLD,  /* FENV_UNFOLDED(x), for a term that may be the constant that cancels the other.
                    */
  FO_FORM_CAST,    /* F((T)x), for an implicit conversion. */
  FO_FORM_AS,      /* FENV_FENCE_AS(T, x), for one that only some instances may make. */
  FO_FORM_WRAP,    /* F(x) */
  FO_FORM_STORE,   /* FENV_FENCE_STORE(x += y) in C++, and (x += y, x = F(x)) in C. */
  FO_FORM_SUM,     /* x = F(x + y), for x += y and x++. */
  FO_FORM_ASSIGN,  /* x = F(x) + y, likewise. */
  FO_FORM_POINTER, /* (*F(&x)), for an x that is updated and cannot be written twice. */
  FO_FORM_THIS,    /* F(this)->f, for a member that is named alone. */
  FO_FORM_LIBRARY, /* FENV_LIBRARY(floor, std::floor, x), for std::floor(x). */
  FO_FORM_ORDERED, /* std::max(FENV_ORDERED(a, b)), for std::max(a, b). */
  FO_FORM_ROUNDS,  /* FENV_FLT_ROUNDS, for FLT_ROUNDS. */
  FO_FORM_COUNT,
} FoForm;

typedef struct {
  FoNode *node;
  FoForm form;
  FoFence fence;
  const char *family; /* For FO_FORM_LIBRARY. */
  FoFence inner;      /* Written with it: FO_FORM_ASSIGN's for FO_FORM_SUM, or FO_FORM_WRAP's for
                         FO_FORM_UNFOLD. */
  bool is_outermost;  /* No other has been written around the same text. */
} FoMark;

/* What is known about a node. */
typedef struct {
  guint8 fences[FO_FORM_COUNT]; /* FoFence */
  guint8 held_by;               /* An operation: the FoFence that its operands come out of. */
  guint8 stored_by;             /* An assignment: the FoFence that its value comes out of. */
  bool may_be_known;            /* A compiler may come to know its value; or a variable's. */
  bool is_in_region;
  bool is_owed; /* Nothing is yet sure to need its result. */
  int leaks; /* The uses of its result, by way of a variable, that are no operations in its run. */
  const char *family;    /* Of the library function that it calls. */
  struct FoLocal *local; /* A variable whose value is followed. */
} FoNotes;

typedef struct {
  const FoFacts *facts;
  const FoPlan *plan;
  FoFencing *fencing;
  FoNode *root;
  FoNotes *notes;          /* One for each node under the root. */
  const GArray *unheld;    /* FoSpan: the code that Clang does not compile as strict either. */
  GHashTable *lent;        /* The start of each operand that must stay an lvalue, to its end. */
  GHashTable *unbound;     /* The key of each member that, in some instance, has no address. */
  GHashTable *other_calls; /* The key of each call for which, in some instance, fo_calls_lacks_order
                              fails. */
  GHashTable *moved;       /* The key of each `return` that, in some instance, gives an object. */
  GHashTable
      *tested; /* The key of each value that, in some instance, is a number tested for truth. */
  bool is_instance; /* Other instances of the template share the text. */
  bool is_blind;    /* Instances that are not seen may have classes for types. */

  /* See runs.h. */
  FoNode *code, *statement, *loop;
  FoNode *store; /* The last write of the run, if it put a fenced result behind a pointer. */
  unsigned run, statement_run;
  unsigned values; /* How many the locals have been given. */
  bool has_label, has_barriers;
} FoMarker;

static inline FoNotes *fo_notes(const FoMarker *marker, const FoNode *node) {
  return &marker->notes[node - marker->root];
}

/* The same for a node of a template and of each instance. */
static inline void *fo_marker_key(FoNode *node) {
  return GSIZE_TO_POINTER((gsize)fo_node_span(node).begin << 32 | fo_node_span(node).end);
}

/* marks.c */

/* Asks for a fence, unless the text has one that is as strong. */
void fo_mark(FoMarker *marker, FoNode *node, FoForm form, FoFence fence);

/* Whether it is on a number whose type is known, and so is sure to compile. */
bool fo_mark_is_plain(FoMark mark);

/* Fences what an operation gives: its value, or what it stores. */
void fo_mark_result(FoMarker *marker, FoNode *operation, FoFence fence);

/* A conversion that has no node comes last, so it needs the fence that the operand's user does. */
void fo_mark_hidden_conversion(FoMarker *marker, FoNode *operand, FoFence fence);

/* Makes an operand of `<` or its kin signal for a NaN, under a Clang that ignores the pragma. */
void fo_mark_ordered(FoMarker *marker, FoNode *operand);

/* Fences an object after its declaration, if a statement can go there. */
void fo_mark_variable(FoMarker *marker, FoNode *variable, FoFence fence);

/* Whether `x += y` or `x++` can be written as `x = x + y`. */
bool fo_update_can_repeat(const FoMarker *marker, FoNode *update);

/* Gives up on fences for the function. */
void fo_mark_fallback(FoMarker *marker, FoReason reason);

/* Likewise for a comparison that can have no fence, if the program may notice its flag. */
void fo_mark_loose_test(FoMarker *marker, FoNode *test);

/* The fence that a built-in operation at this place needs. */
FoFence fo_marker_fence_at(const FoMarker *marker, FoNode *node);

/* The strongest fence that is written around the node, or that it is. */
FoFence fo_fence_written(const FoNode *node);

/* Whether the value comes out of FENV_FENCE_AS, which has converted it to the type that it needs.
 */
bool fo_fence_converts(FoNode *value);

/* Whether a number is given by a name that may come to stand for another. */
bool fo_fence_may_change(FoNode *literal);

/* Such a number draws no -Wconversion, but would if it were hidden and not cast. */
bool fo_fence_is_constant_integer(const FoNode *node);

FoNode *fo_fence_statement(FoNode *node); /* The one of a block that holds it. */

/* The test with any `!` and `__builtin_expect` around it. */
FoNode *fo_fence_condition(FoNode *test);

/* Whether it converts a real number to a complex one, whose other part is then a known zero. */
bool fo_fence_makes_complex(const FoNode *node);
bool fo_fence_is_in_argument(FoNode *node); /* Of a macro. */

/* One in a macro's argument is undefined (C17 6.10.3p11). */
bool fo_fence_holds_directive(FoNode *node);

/* Whether the value of an lvalue is taken, and no more. */
bool fo_fence_is_read(const FoNode *node);

/* Whether the node is a cast that another build may make a conversion. */
bool fo_fence_may_convert(const FoNode *node);

/* Whether it is a call such as `SCALED(x)` that gives its argument, but computes in another build.
 */
bool fo_fence_may_compute(FoNode *node);

/* Where the value comes from: past parentheses and what leaves its bits alone, but not a fence. */
FoNode *fo_fence_source(FoNode *value);

/* Whether it is an assignment or a comma whose value comes out of a written fence. */
bool fo_fence_is_passed_on(FoNode *source, FoFence fence);

/* runs.c */

/* What an operation does with the sign of an operand. */
typedef enum {
  FO_FACTOR,      /* A compiler may move it to the result. */
  FO_MINUEND,     /* No instruction takes it in, so it is best cancelled before the fence. */
  FO_TERM,        /* It is exact to take it into the operation, as in a + -b. */
  FO_FUSING_TERM, /* Likewise, and a product that is negated may be fused. */
} FoRole;

typedef struct {
  FoNode *node;
  FoRole role;
} FoOperand;

/* Marks the strict code in a function, a block or an initializer. */
void fo_runs_mark(FoMarker *marker, FoNode *code);

/* Sees to it that an operation starts and ends between fences. */
void fo_runs_hold(FoMarker *marker, FoNode *operation, const FoOperand *operands, unsigned count,
                  FoFence fence);

/* contraction.c: fences the products that lie under FP_CONTRACT OFF. */
void fo_contraction_forbid(FoMarker *marker);

/* excess.c: whether a fence would round an intermediate result, as in `-(a * b) * c`. */
bool fo_excess_is_lost(const FoFacts *facts, const FoNode *node);

/* known.c: notes the values under the root that a compiler may come to know. */
void fo_known_find(const FoMarker *marker);

/* Whether it is a sum or a difference of such values that may be zero. */
bool fo_known_may_cancel(const FoMarker *marker, const FoNode *node);

/* folding.c: the wrong result that is given without the fence, if that is for `0.7 - 0.7` or
 * `sqrt(2.0)` and the file names a mode that shows it. */
FoReason fo_folding_fault(const FoUnit *unit, FoMark mark);

/* Whether it is for one of those, and its macro call can be written out even with -i. */
bool fo_folding_opens_macro(FoMark mark);

/* calls.c */

/* Returns whether the call may access the environment, or may not come back. */
bool fo_calls_mark(FoMarker *marker, FoNode *call);

/* Whether the call reaches arithmetic that is not strict, in a way that fences in a run of
 * operations do not cover. */
bool fo_calls_is_loose(const FoFacts *facts, const FoNode *call);

/* Whether it is a call of std::max or its kin that could take an order as one more argument. */
bool fo_calls_lacks_order(const FoFacts *facts, FoNode *call);

/* Whether an instance rounds an argument for a callee that may be inlined. */
bool fo_calls_converts_unnamed(const FoMarker *marker, FoNode *call);

/* Fences an object whose members have initializers that compute. */
void fo_calls_mark_defaults(FoMarker *marker, FoNode *variable);

/* Hides all that ordinary code can learn from an argument. */
void fo_calls_shield(FoMarker *marker, FoNode *argument, bool may_copy);

/* Likewise for one that the call may convert to a type that has no name here. The callee may do no
 * more than store it, so the store must not be delayed either. */
void fo_calls_shield_converted(FoMarker *marker, FoNode *argument);

/* Whether the node's text is an expression that can be put in parentheses. */
bool fo_calls_can_wrap(FoNode *node);

/* templates.c */

/* Marks a node whose type a template leaves open. False if it is not one. */
bool fo_templates_mark(FoMarker *marker, FoNode *node);

/* Gives up on fences if the instance's code has a conversion whose result none can reach. */
void fo_templates_check_instance(FoMarker marker, FoNode *code);

/* unwritten.c */

bool fo_unwritten_tests_number(const FoNode *value); /* For truth. */

/* Fences the conversion of a returned variable, which another instance may make an object. */
void fo_unwritten_mark_result(FoMarker *marker, FoNode *value);

/* teams.c */
void fo_teams_write(FoOutput *output);

/* frames.c */

void fo_frames_write(FoOutput *output, const FoFencing *fencing);

/* Where an attribute can go in the heading; NULL if nowhere. */
const FoToken *fo_frames_attribute_place(FoNode *function);

/* inlining.c: false if the function cannot always be inlined. */
bool fo_inlining_force(FoOutput *output, const FoFencing *fencing);

/* symbols.c */
void fo_symbols_keep_apart(FoOutput *output, const FoFencing *fencing, bool is_helper,
                           GPtrArray *diagnostics);

/* The macro's name, which the file will then define. */
static inline const char *fo_fence_macro(FoOutput *output, FoFence fence) {
  return fo_runtime_use(output, fo_fence_name(fence));
}

#endif
