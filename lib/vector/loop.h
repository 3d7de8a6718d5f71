/* A loop on its way to vector code. Each stage has a file, and any but the last two may decline:
 *
 *   header.c, body.c  read it into the typed form below, with access.c for what lies in memory;
 *   legality.c        decides whether its iterations can run side by side, and on what checks;
 *   assumptions.c     lists what another configuration of the source could change;
 *   lower.c           makes the vector form;
 *   write.c           writes that.
 *
 * Each lane makes exactly the operations of one iteration, in expressions of the same shape. So the
 * bits, the contractions and the sticky flags (C17 F.8.1) are the same. */
#ifndef FO_VECTOR_LOOP_H
#define FO_VECTOR_LOOP_H

#include "facts/plan.h"
#include "facts/variables.h"

/* A shorter loop gains nothing. */
enum { FO_MIN_ITERATIONS = 8 };

typedef struct FoValue FoValue;

/* An integer or a pointer that changes by `step` in each iteration. */
typedef struct {
  FoNode *declaration;
  FoNode *update; /* NULL if the body declares it, as in `int at = row + i`. */
  long long step;
} FoInduction;

typedef struct {
  FoNode *node;
  long long factor;
} FoTerm;

/* An integer, or an address in elements: the sum of the terms and `offset` in the first iteration,
 * and `stride` more in each next one. */
typedef struct {
  GArray *terms; /* FoTerm */
  long long offset, stride;
} FoAffine;

/* A load or a store. The address has no terms if the object is the same in each iteration. */
typedef struct {
  FoNode *node;
  FoAffine address;
  bool is_store;
} FoAccess;

/* A floating variable that the body sets. The vector form adds some of its own. */
typedef struct {
  const char *name;
  FoTypeKind type;
  FoNode *home;   /* A use of the user's variable, if that outlives the loop. */
  FoValue *value; /* If it is computed once, before the loop. */
  bool is_set, is_read;
} FoTemporary;

typedef enum {
  FO_VALUE_INVARIANT, /* `node`, which is the same in each iteration and makes no operation. */
  FO_VALUE_NUMBER,
  FO_VALUE_LOAD,
  FO_VALUE_TEMPORARY,
  FO_VALUE_INDEX, /* `node`, an int that changes by `number` in each iteration. */
  FO_VALUE_NEGATE,
  FO_VALUE_BINARY, /* Arithmetic, or a comparison, which is true where all bits are set. */
  FO_VALUE_CONVERT,
  FO_VALUE_SELECT, /* The second operand where the first, a comparison, holds; else the third. */
  FO_VALUE_ABS,
  FO_VALUE_SQRT,
  FO_VALUE_FMA,
  /* Only in the vector form. */
  FO_VALUE_RAMP, /* For each lane, how many iterations it is after the first. */
  FO_VALUE_SPLAT,
  FO_VALUE_NOT,   /* The complement of a mask. */
  FO_VALUE_WHERE, /* The second operand where the first, a mask, is set; else zero. */
} FoValueKind;

/* An expression with every conversion spelled out. */
struct FoValue {
  FoValueKind kind;
  FoTypeKind type;
  bool is_uniform; /* It is the same in each iteration. In the vector form, it is a scalar. */
  bool is_hidden;  /* It needs a fence under every compiler. */
  FoNode *node;
  FoOperator op;
  double number;
  FoAccess *access;
  FoTemporary *temporary;
  FoValue *operands[3];
};

/* It stores to `access` or sets `temporary`. With neither, it leaves this iteration and the rest to
 * the scalar loop if any lane of `value` has its sign bit set. */
typedef struct {
  FoNode *node;
  FoValue *value;
  FoAccess *access;
  FoTemporary *temporary;
} FoStatement;

typedef enum {
  FO_KEEPS_ORDER, /* `second` meets no element that `first` uses later in the same vector. */
  FO_FORWARDS,    /* Likewise, and the load `first` need not wait for the store `second`. */
  FO_DISJOINT,    /* The two share no byte. */
  FO_MISSES,      /* The store `first` leaves the invariant object `second` alone. */
} FoOverlapKind;

/* What must be checked at run time. */
typedef struct {
  FoOverlapKind kind;
  const FoAccess *first, *second;
} FoOverlap;

/* What must be checked at compile time: that the text has `type` or, with none, is one constant. */
typedef struct {
  FoSpan span;
  FoTypeKind type;
} FoAssumption;

typedef struct {
  const FoFacts *facts;
  const FoFunction *function;
  FoArena *arena;
  FoNode *node;
  FoLoop parts;
  FoReason obstacle; /* Why it must stay scalar. If there is one, the rest is incomplete. */

  /* header.c */
  GHashTable *writes;    /* Each declaration that the loop sets, to how many places do so. */
  GPtrArray *inductions; /* FoInduction */
  FoInduction *counter;
  FoNode *bound; /* NULL for zero. */
  bool includes_bound;
  bool steps_first; /* The condition steps the counter, as in `while (n--)`. */

  /* body.c and access.c */
  GPtrArray *statements;  /* FoStatement */
  GPtrArray *temporaries; /* FoTemporary */
  GPtrArray *accesses;    /* FoAccess, in order of use. */
  GPtrArray *objects;     /* FoNode: the lvalues in memory that are taken to stay as they are. */
  GArray *wrapping;       /* FoTerm: 32-bit parts of addresses that may wrap, with their strides. */
  GPtrArray *relied_on;   /* FoNode: those whose types went into the form. */
  bool has_branch;        /* It has a statement that only the scalar loop runs. */

  /* legality.c */
  long long direction;             /* The stride of every access: 1 or -1. */
  GPtrArray *overlaps;             /* FoOverlap */
  unsigned weight, weight_in_arms; /* Of all its operations, and of those in the arms of choices. */

  GArray *assumptions; /* FoAssumption */
} FoCountedLoop;

/* One iteration of the vector loop. Lanes are in the order of memory. */
typedef struct {
  GPtrArray *statements, *temporaries;
} FoVectorForm;

/* header.c */

/* Reads all but the statements of the body. */
FoCountedLoop *fo_loop_read_header(const FoFacts *facts, const FoFunction *function, FoNode *node);

/* Records the first obstacle. Returns NULL. */
void *fo_loop_decline(FoCountedLoop *loop, FoNode *cause, const char *why);

FoInduction *fo_loop_induction(const FoCountedLoop *loop, const FoNode *declaration);

/* Whether the node is the whole arm of an `if` in ordinary code that has no `else`. */
bool fo_loop_is_branch(const FoCountedLoop *loop, const FoNode *node);

/* Whether the call is sure to reach a mathematical function of the library. */
bool fo_loop_calls_math(const FoNode *call);

/* The kind of value that a call gives, if it is one of the library that vectors can make. */
bool fo_loop_callee(const FoNode *call, FoValueKind *kind);

/* access.c */

/* The declaration of the variable that the node names, if nothing but its name can reach it. */
FoNode *fo_loop_private_variable(const FoNode *name);

/* The object, if the node calls `size` or `[]` of a standard container whose elements are
 * contiguous; else NULL. */
FoNode *fo_loop_container(const FoNode *call);

/* The operand of parentheses, or of a cast that gives a value and not a reference; else NULL. */
FoNode *fo_loop_cast_operand(const FoNode *node);

/* Whether the expression is the same in each iteration, and makes no floating-point operation. */
bool fo_loop_is_invariant(FoCountedLoop *loop, FoNode *node);

/* False if the integer or pointer is not affine. */
bool fo_loop_read_affine(FoCountedLoop *loop, FoNode *node, FoAffine *affine);

/* Records a use of the lvalue. NULL if its address is not affine. */
FoAccess *fo_loop_read_access(FoCountedLoop *loop, FoNode *place, bool is_store);

/* The text of a node of the typed form. For `*p++` it is `*p`. */
FoSpan fo_loop_span(FoNode *node);

/* Whether the two differ in nothing but their offsets. */
bool fo_affine_is_parallel(const FoAffine *left, const FoAffine *right);

/* Whether two invariants are sure to have the same value. */
bool fo_loop_is_same(FoNode *left, FoNode *right);

/* assumptions.c */

/* Whether the node is a literal, perhaps negated, that has this value in every build. */
bool fo_loop_literal(const FoNode *node, double *value);

/* Whether its text holds a macro that another build may define otherwise. */
bool fo_loop_may_change(FoNode *node);

void fo_loop_find_assumptions(FoCountedLoop *loop);

/* body.c, legality.c and lower.c */

void fo_loop_read_body(FoCountedLoop *loop);
void fo_loop_check_legality(FoCountedLoop *loop);
unsigned fo_value_weight(const FoValue *value); /* About the cycles that its own operation takes. */
bool fo_loop_sets_errno(const FoCountedLoop *loop); /* Whether `sqrt` may. */
FoVectorForm fo_loop_lower(const FoCountedLoop *loop);

/* exact.c: whether dividing by `divisor` is multiplying by a number that is normal as a float. */
bool fo_exact_has_reciprocal(double divisor);

#define FO_FOR_OPERANDS(operand, value)                                                            \
  for (FoValue *const *operand = (value)->operands; operand < (value)->operands + 3 && *operand;   \
       operand++)

static inline bool fo_loop_is_real(FoTypeKind type) {
  return type == FO_TYPE_FLOAT || type == FO_TYPE_DOUBLE;
}

/* A narrower integer may wrap around within the loop. */
static inline bool fo_loop_is_index(FoTypeKind type) {
  return type == FO_TYPE_INT || type == FO_TYPE_LONG || type == FO_TYPE_LONGLONG ||
         type == FO_TYPE_UINT || type == FO_TYPE_ULONG || type == FO_TYPE_ULONGLONG;
}

/* Whether vectors of it are converted by way of int, as its scalars are. */
static inline bool fo_loop_is_small(FoTypeKind type) {
  return type == FO_TYPE_INT || type == FO_TYPE_SHORT || type == FO_TYPE_USHORT ||
         type == FO_TYPE_SCHAR || type == FO_TYPE_UCHAR;
}

/* The name in an induction's update. */
static inline FoNode *fo_induction_name(const FoInduction *induction) {
  return fo_node_strip(induction->update + 1);
}

#endif
