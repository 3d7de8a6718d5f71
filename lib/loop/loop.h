/* A counted loop in typed form: how it counts, and the values of one iteration.
 *
 *   header.c       reads the counter and the bound;
 *   access.c       tells what stays the same, and where in memory the rest lies;
 *   reader.h       runs the body on symbols, with the helpers that it calls;
 *   assumptions.c  lists what another configuration of the source could change.
 *
 * An iteration has no branches left. Each operation has a mask that says when it is made, and the
 * rounding mode in which it is. Each object is stored once, after everything has been loaded.
 *
 * A stretch of statements has the same form, like the body of a loop with no counter. It will run
 * as scalar code, so its loads and stores keep their order (stretch.c). */
#ifndef FO_LOOP_LOOP_H
#define FO_LOOP_LOOP_H

#include "facts/plan.h"
#include "facts/variables.h"

/* A shorter loop gains nothing. */
enum { FO_MIN_ITERATIONS = 8 };

enum { FO_MAX_OPERANDS = 4 }; /* Only the vector form has more than three. */

typedef struct FoValue FoValue;
typedef struct FoAccess FoAccess;

/* An integer, a pointer or an iterator that changes by `step` in each iteration. */
typedef struct {
  FoNode *declaration;
  FoNode *name; /* A use of it. NULL if the body declares it, as in `int at = row + i`. */
  FoNode *update;
  long long step;
  bool is_inner;   /* It counts the iterations of the inner loop. */
  bool is_reached; /* The reader has come to its update. */
} FoInduction;

typedef struct {
  FoLoop parts;
  FoInduction *counter; /* NULL for a loop over ranges. */
  FoNode *position;     /* What is compared: the counter's name, or `i + k`. */
  FoNode *bound;        /* NULL for zero. */
  bool includes_bound;
  bool steps_first; /* The condition steps the counter, as in `while (n--)`. */
} FoCount;

typedef struct {
  FoNode *node;
  long long factor;
} FoTerm;

/* An integer, or an address in bytes: the sum of the terms and `offset` in the first iteration, and
 * `stride` more in each next one. */
typedef struct {
  GArray *terms; /* FoTerm */
  long long offset, stride;
  bool is_inner; /* Some term changes evenly with the inner loop's counter. */
} FoAffine;

/* How to name an object with the loop's own text. */
typedef struct {
  enum {
    FO_ANCHOR_LVALUE,  /* node */
    FO_ANCHOR_POINTEE, /* node[index], or node[0] */
    FO_ANCHOR_ELEMENT, /* The iteration's element of the range that `node` is or starts. */
    FO_ANCHOR_THIS,    /* *this */
  } form;
  FoNode *node, *index;
  bool is_part; /* The object lies `offset` bytes into that. */
  long long offset;
  const char *members; /* Those that lead to the part, as in ".range.lo"; NULL if none can. */
} FoAnchor;

/* A number that outlives the iteration. */
struct FoAccess {
  FoAnchor anchor;
  FoAffine address;
  FoTypeKind type;
  FoNode *variable; /* The local variable that it is, or is a member of; or NULL. */
  FoValue *store;   /* Or NULL. */
  bool is_loaded;
  bool is_negated;                 /* The values load and store its negation. */
  bool is_always_used;             /* Every iteration loads or stores it. */
  unsigned last_load, first_store; /* They tell the order of the scalar loop's accesses. */
  unsigned version;                /* In a stretch, how many stores may have changed it so far. */
  unsigned cell;                   /* Private to objects.c. */
  FoAccess *leader;                /* See fo_vector_find_streams. */
};

typedef enum {
  FO_VALUE_INVARIANT, /* `node`, which is the same in each iteration and makes no operation. */
  FO_VALUE_NUMBER,
  FO_VALUE_MODE,    /* The rounding mode whose FoDirection is `number`. */
  FO_VALUE_LOAD,    /* In a stretch, `number` is the version of `access`. */
  FO_VALUE_INDEX,   /* `node`, an integer that changes by `number` in each iteration. */
  FO_VALUE_RUNNING, /* A variable of the inner loop, which starts as the operand. */
  FO_VALUE_NEGATE,
  FO_VALUE_BINARY, /* Arithmetic; or for truth values, FO_OP_AND or FO_OP_OR. */
  FO_VALUE_COMPARE,
  FO_VALUE_NOT,
  FO_VALUE_CONVERT,
  FO_VALUE_SELECT, /* The second operand where the first holds; else the third. */
  /* The library's functions. The first four only move bits. */
  FO_VALUE_ABS,
  FO_VALUE_COPYSIGN,
  FO_VALUE_SIGNBIT,
  FO_VALUE_BEYOND, /* Its sign is set where the first operand's magnitude exceeds the second. */
  FO_VALUE_SQRT,
  FO_VALUE_FMA,
  FO_VALUE_LRINT, /* It gives an int, and is right only where that holds the result. */
  FO_VALUE_RINT,
  FO_VALUE_NEARBYINT,
  FO_VALUE_FLOOR,
  FO_VALUE_CEIL,
  FO_VALUE_TRUNC,
  FO_VALUE_LIBRARY,  /* Only in a stretch: `function`, in its version for the type. */
  FO_VALUE_EXTREMUM, /* `a < b ? a : b` or `a > b ? a : b`, once lib/batch has found it. */
  /* Only in the vector form. */
  FO_VALUE_RAMP, /* For each lane, how many iterations it is after the first. */
  FO_VALUE_SPLAT,
  FO_VALUE_LANE,
  FO_VALUE_MASK,  /* A truth value, or a mask of another width, as a mask for this type. */
  FO_VALUE_WHERE, /* The second operand where the first, a mask, is set; else zero. */
  FO_VALUE_CYCLE, /* Its operands in turn, for the lanes of the vector `number` in a run. */

  FO_VALUE_FENCE, /* One for every compiler. */
  /* Statements. */
  FO_VALUE_SKIP, /* Goes on to the next vector unless the operand holds in some lane. */
  FO_VALUE_EXIT, /* Where the operand holds or has its sign set, the scalar loop must take over. */
  FO_VALUE_UPDATE, /* Sets the first operand, a running variable, to the second. */
  FO_VALUE_STORE,
  FO_VALUE_COUNT,  /* Adds one to `access` where the operand holds. */
  FO_VALUE_REDUCE, /* Applies `op` to `access` and the first operand. The second is its identity. */
  /* Only at the end of a stretch. */
  FO_VALUE_RESULT, /* The next number in what it returns. */
  FO_VALUE_BREAK,  /* Leaves the loop that it is the body of, if the operand holds. */
} FoValueKind;

typedef enum { FO_ENTRY_MODE, FO_TO_NEAREST, FO_UPWARD, FO_DOWNWARD, FO_TO_ZERO } FoDirection;

/* A value has the greatest of those of its operands. */
typedef enum {
  FO_UNIFORM, /* It is computed once, before the loop. */
  FO_VARYING,
  FO_SERIAL, /* It depends on the iteration before. */
} FoVariation;

/* Before the inner loop, in it, and after it. A loop without one has only the first. */
enum { FO_BEFORE_INNER, FO_IN_INNER, FO_AFTER_INNER };

/* An expression with every conversion spelled out. A truth value has the type FO_TYPE_BOOL. */
struct FoValue {
  FoValueKind kind;
  FoTypeKind type;
  FoValue *operands[FO_MAX_OPERANDS];
  FoOperator op;
  double number;
  FoNode *node;
  FoAccess *access;
  FoValue *mask;  /* When an operation, a load or a store is made; NULL for always. */
  FoValue *mode;  /* In which it rounds; NULL if it does not. */
  unsigned hides; /* The flags that it may raise, but that are cleared before anyone sees them. */
  bool is_fused;  /* It is a product that a compiler may fuse with the sum that uses it. */
  bool is_open;   /* Likewise for GCC alone, as a variable holds it. */
  const FoTree *written_in; /* For a product. */
  unsigned stage;   /* Its place with respect to the inner loop, until lib/batch says more. */
  FoNode *origin;   /* The statement of the loop that makes it. */
  const char *name; /* Of a variable that holds it, or NULL. */
  const char *function;
  FoVariation variation;
  bool is_live; /* Private to values.c. */
};

/* What must be checked at compile time: that the text has `type` or, with none, is one constant. */
typedef struct {
  FoSpan span;
  FoTypeKind type;
  bool is_variable; /* It must also not have become a reference, which could name an element. */
} FoAssumption;

/* What an iteration does with the environment. Flags are sets for fo_loop_flag_names. */
typedef struct {
  GPtrArray *modes;  /* FoValue: each that it sets. */
  FoValue *final;    /* The mode that it leaves. */
  unsigned switches; /* How often it sets one, on the path that does so least. */
  unsigned cleared;
  unsigned tested; /* The form is that of an iteration that finds these clear. */
  bool holds;      /* It saves and restores the environment. */
} FoLoopEnvironment;

typedef struct {
  const FoFacts *facts;
  const FoFunction *function;
  FoArena *arena;
  FoNode *node, *last; /* The loop, twice; or the first and the last statement of a stretch. */
  FoState state;
  FoReason obstacle; /* Why it must stay scalar. If there is one, the rest is incomplete. */

  /* header.c */
  GHashTable *writes;    /* Each declaration that the loop sets, to how many places do so. */
  GPtrArray *inductions; /* FoInduction */
  FoCount count, inner;
  FoNode *inner_start; /* The first value of the inner loop's counter. */
  GPtrArray *ranges;   /* FoNode: of a range-based for, or the first iterators of an algorithm. */
  FoNode *end;         /* The iterator that ends an algorithm's first range. */

  /* access.c */
  GPtrArray *objects;   /* FoNode: the lvalues in memory that are taken to stay as they are. */
  GArray *wrapping;     /* FoTerm: integers that must not wrap in 32 bits, with their strides. */
  GArray *sizes;        /* FoTerm: addresses and containers of aggregates, with their sizes. */
  GPtrArray *relied_on; /* FoNode: those whose types went into the form. */

  /* The reader. */
  GPtrArray *values;   /* FoValue, each after its operands. */
  GPtrArray *accesses; /* FoAccess */
  FoValue *yes, *no, *entry;
  struct {
    FoValue *mask, *mode; /* The mode is NULL while it is not known. */
    FoNode *origin;
    unsigned stage;
  } at; /* What new values get. */
  FoLoopEnvironment environment;
  bool has_branch;  /* It has a statement that only the scalar loop runs. */
  bool has_helpers; /* Their text has gone into the form. */

  /* stretch.c */
  bool is_stretch;
  const FoType *result; /* Of its function, if it returns; else NULL. */
  FoNode *returned;     /* The pointer or reference that it returns; or NULL. */

  GArray *assumptions; /* FoAssumption */
} FoCountedLoop;

/* algorithms.c */

/* Whether the node is a statement that calls std::transform or std::for_each. */
bool fo_loop_is_algorithm(FoNode *node);
FoNode *fo_loop_callable(FoNode *algorithm);
bool fo_loop_is_generic_lambda(const FoNode *node);
FoNode *fo_loop_strip_copies(FoNode *node);
void fo_loop_read_ranges(FoCountedLoop *loop);

/* header.c */

/* The variable that the node declares, sets, or lets a callee set; or NULL. */
FoNode *fo_loop_written_by(FoNode *node);

FoCountedLoop *fo_loop_new(const FoFacts *facts, const FoFunction *function, FoNode *node,
                           FoState state);

/* Counts the statement's writes, and looks for what no typed form can hold, to name the plainest
 * cause. */
void fo_loop_survey(FoCountedLoop *loop, FoNode *statement);

/* Reads all but the body. `node` may lie in an instance of `function`. */
FoCountedLoop *fo_loop_read_header(const FoFacts *facts, const FoFunction *function, FoNode *node,
                                   FoState state);
void fo_loop_read_inner_header(FoCountedLoop *loop, FoNode *node);

/* Records the first obstacle. Returns NULL. */
void *fo_loop_decline(FoCountedLoop *loop, FoNode *cause, const char *why);

/* What no vector loop can hold, in its own text or in a helper's; or NULL. */
const char *fo_loop_obstacle_in(const FoNode *node);

FoInduction *fo_loop_induction(const FoCountedLoop *loop, const FoNode *declaration);
unsigned fo_loop_count_writes(const FoCountedLoop *loop, const FoNode *declaration);

/* Whether the variable can be declared ahead of the vector loop without hiding another name. */
bool fo_loop_can_lift(const FoCountedLoop *loop, const FoNode *declaration);

/* library.c */

/* The family of the library's function that the call is sure to reach; else empty. */
const char *fo_loop_callee(const FoNode *call);
bool fo_loop_calls_math(const FoNode *call);

/* Whether it calls one of these functions of namespace std. */
bool fo_loop_calls_standard(const FoNode *call, const char *names);

/* Whether the standard library checks the preconditions of its functions. */
bool fo_loop_library_checks(FoUnit *unit);

/* The object, if the node calls `[]`, `size`, `begin` or the like of a standard container whose
 * elements are contiguous; else NULL. */
FoNode *fo_loop_container(const FoNode *call);
bool fo_loop_is_container(const FoType *type);

/* The floating type of the parts of a complex type or a std::complex; NULL for any other type. */
const FoType *fo_loop_complex_part(const FoType *type);

/* Whether it is a pointer, an array, or an iterator of such a container. */
bool fo_loop_is_address(const FoType *type);

/* The element of an address or a container. */
const FoType *fo_loop_element(const FoType *type);

/* A built-in operator, or one of such an iterator. `->` is FO_OP_MEMBER_POINTER. */
typedef struct {
  FoOperator op; /* FO_OP_NONE if the node is neither. */
  FoNode *left, *right;
} FoOperands;

FoOperands fo_loop_operands(const FoNode *node);

/* access.c */

/* The declaration of the variable that the node names, if nothing but its name can reach it. */
FoNode *fo_loop_private_variable(const FoNode *name);

/* The automatic variable that the lvalue is, or is a member of; or NULL. */
FoNode *fo_loop_local_variable(const FoNode *lvalue);

/* The operand of parentheses, or of a cast that gives a value and not a reference; else NULL. */
FoNode *fo_loop_cast_operand(const FoNode *node);

/* Whether the expression is the same in each iteration, and makes no floating-point operation. */
bool fo_loop_is_invariant(FoCountedLoop *loop, FoNode *node);

/* Each is false if the integer or address, the lvalue's address or the index is not affine. */
bool fo_loop_read_affine(FoCountedLoop *loop, FoNode *node, FoAffine *affine);
bool fo_loop_read_address(FoCountedLoop *loop, FoNode *lvalue, FoAffine *address);
bool fo_loop_add_index(FoCountedLoop *loop, FoNode *index, const FoType *element,
                       FoAffine *address);

/* The loop will run only if the integer, which changes by `factor`, stays in the range of an int.
 */
void fo_loop_note_wrapping(FoCountedLoop *loop, FoTerm part);

/* Whether it is `*p++`. */
bool fo_loop_steps_pointer(const FoNode *lvalue);

/* The `k`, if it is `a[k++]` or `a[k--]`; else NULL. */
FoNode *fo_loop_stepped_index(const FoNode *lvalue);

/* False if the address of such an lvalue is not affine. */
bool fo_loop_read_stepped(FoCountedLoop *loop, FoNode *lvalue, FoAffine *address);

/* The text of a node of the typed form. For `*p++` it is `*p`. */
FoSpan fo_loop_span(FoNode *node);

/* Whether the two differ in nothing but their offsets. */
bool fo_affine_is_parallel(const FoAffine *left, const FoAffine *right);

/* Whether two invariants are sure to have the same value. */
bool fo_loop_is_same(FoNode *left, FoNode *right);

/* expressions.c: whether dividing by it is multiplying by a number that is normal as a float. */
bool fo_loop_has_reciprocal(double divisor);

/* iteration.c */

void fo_loop_read_body(FoCountedLoop *loop);

/* stretch.c */

/* Reads the statements from `first` to `last`. If they are the body of a loop, they may break and
 * continue; if not, they may return. */
FoCountedLoop *fo_loop_read_stretch(const FoFacts *facts, const FoFunction *function, FoNode *first,
                                    FoNode *last, FoState state);
bool fo_loop_returns(const FoNode *first, const FoNode *last);
bool fo_loop_is_read_at_end(const FoNode *variable); /* By a destructor or a cleanup function. */
bool fo_access_is_private(const FoAccess *access);   /* Only its variable's name leads to it. */
bool fo_access_may_overlap(const FoAccess *left, const FoAccess *right);

/* places.c: whether a list in braces gives each of its members a value in turn. */
bool fo_loop_is_aggregate(const FoType *type);

/* environment.c */

const char *fo_loop_mode_name(FoDirection direction);
const char *fo_loop_flag_names(FoArena *arena, unsigned flags);

/* assumptions.c */

/* Whether the node is a literal, perhaps negated, that has this value in every build. */
bool fo_loop_literal(const FoNode *node, double *value);

/* Whether its text holds a macro that another build may define otherwise. */
bool fo_loop_may_change(FoNode *node);

/* Whether quoting it would write out a macro such as those of <tgmath.h>, which only this compiler
 * understands. */
bool fo_loop_is_in_system_macro(FoNode *node);

/* Whether the statements hold a directive that the typed form would miss. */
bool fo_loop_has_directives(FoNode *first, FoNode *last);

/* Why the code of a helper may be other code in a build of the output; or NULL. */
const char *fo_loop_doubt_helper(FoNode *code);

void fo_loop_find_assumptions(FoCountedLoop *loop);

/* values.c. Once there is an obstacle, those that make a value give `no`. */

typedef struct {
  const char *scalar; /* NULL unless the typed form has the type. */
  const char *vector; /* NULL unless vectors have it. */
  int size;
  bool is_unsigned;
} FoNumberType;

FoNumberType fo_number_type(FoTypeKind type);

FoValue *fo_value_make(FoCountedLoop *loop, FoValue value);
FoValue *fo_value_refuse(FoCountedLoop *loop, const char *why); /* For the statement at hand. */
FoValue *fo_value_number(FoCountedLoop *loop, double number, FoTypeKind type);
FoValue *fo_value_convert(FoCountedLoop *loop, FoValue *value, FoTypeKind type);
FoValue *fo_value_negate(FoCountedLoop *loop, FoValue *value);
FoValue *fo_value_not(FoCountedLoop *loop, FoValue *test);

/* Arithmetic, a comparison, FO_OP_AND or FO_OP_OR, on two values of one type. */
FoValue *fo_value_binary(FoCountedLoop *loop, FoOperator op, FoValue *left, FoValue *right);

/* NULL stands for a value that is never read. */
FoValue *fo_value_select(FoCountedLoop *loop, FoValue *test, FoValue *yes, FoValue *no);

bool fo_value_is_operation(const FoValue *value); /* Whether it may raise a flag. */
bool fo_value_is_fused(const FoValue *value);     /* Also the negation of such a product. */

/* Drops the values that make no operation and that nothing needs. */
void fo_loop_sweep(FoCountedLoop *loop);

#define FO_FOR_OPERANDS(operand, value)                                                            \
  for (FoValue *const *operand = (value)->operands;                                                \
       operand < (value)->operands + FO_MAX_OPERANDS && *operand; operand++)

/* Its operands and its mask. */
#define FO_FOR_INPUTS(input, value)                                                                \
  for (FoValue * input##_all[] = {(value)->operands[0], (value)->operands[1],                      \
                                  (value)->operands[2], (value)->operands[3], (value)->mask},      \
                 **input = input##_all;                                                            \
       input < input##_all + FO_MAX_OPERANDS + 1; input++)                                         \
    if (*input)

#define FO_FOR_LOOP_NODES(part, loop)                                                              \
  for (FoNode *part = (loop)->node; part < fo_node_end((loop)->last); part++)

/* Whether the node lies in the loop's body, or in the stretch. */
static inline bool fo_loop_body_holds(const FoCountedLoop *loop, const FoNode *node) {
  return loop->is_stretch ? loop->node <= node && node < fo_node_end(loop->last)
                          : fo_node_holds(loop->count.parts.body, node);
}

static inline bool fo_value_is_call(const FoValue *value) {
  return value->kind >= FO_VALUE_SQRT && value->kind <= FO_VALUE_LIBRARY;
}

static inline bool fo_value_moves_bits(const FoValue *value) {
  return value->kind >= FO_VALUE_ABS && value->kind <= FO_VALUE_BEYOND;
}

static inline bool fo_value_is_statement(const FoValue *value) {
  return value->kind >= FO_VALUE_SKIP;
}

static inline bool fo_value_sets_access(const FoValue *value) {
  return value->access && fo_value_is_statement(value);
}

static inline bool fo_access_moves(const FoAccess *access) {
  return access->address.stride != 0 || access->address.is_inner;
}

static inline bool fo_loop_uses_environment(const FoCountedLoop *loop) {
  return loop->environment.modes->len > 0 || loop->environment.cleared || loop->environment.holds;
}

/* Only a stretch has long double. */
static inline bool fo_loop_is_real(FoTypeKind type) {
  return type >= FO_TYPE_FLOAT && type <= FO_TYPE_LONG_DOUBLE;
}

/* A narrower integer may wrap around within the loop. */
static inline bool fo_loop_is_index(FoTypeKind type) {
  return !fo_loop_is_real(type) && fo_number_type(type).size >= 4;
}

#endif
