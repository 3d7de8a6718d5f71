/* An element-wise loop, as the steps that one turn of its vector version takes.
 *
 * Each lane makes exactly the operations of one turn of the scalar loop, in expressions of the same
 * shape. So the bits, the contractions and the sticky flags (C17 F.8.1) are the same. */
#ifndef FO_VECTOR_LOOP_H
#define FO_VECTOR_LOOP_H

#include "facts/plan.h"
#include "facts/variables.h"

/* A shorter loop gains nothing. */
enum { FO_MIN_TURNS = 8 };

typedef struct FoLanes FoLanes;

/* Elements that follow one another in memory, one for each turn. */
typedef struct {
  FoNode *node;
  const char *key;  /* The same for two streams that differ only in `offset`. */
  long long offset; /* The constant part of the subscript. */
  FoNode *wraps;    /* The subscript, if it is unsigned and narrower than an address. */
  bool is_store;
} FoStream;

/* A new variable: a vector for one of the user's, or a value that is computed ahead. */
typedef struct {
  const char *wish;
  FoTypeKind type;
  bool is_vector;
  bool is_read;
  FoNode *home;   /* A use of the user's variable, if that outlives the loop. */
  FoLanes *value; /* If it is computed before the loop. */
} FoLaneVariable;

typedef enum {
  FO_LANES_SCALAR, /* `node`, which has the same value in each turn and makes no operation. */
  FO_LANES_NUMBER, /* `number` */
  FO_LANES_LOAD,   /* The stream `node`. */
  FO_LANES_VARIABLE,
  FO_LANES_RAMP,  /* 0, 1, 2... */
  FO_LANES_COUNT, /* `node` plus the operand, which is a ramp. */
  FO_LANES_SPLAT,
  FO_LANES_NEGATE,
  FO_LANES_BINARY, /* Arithmetic or a comparison. */
  FO_LANES_CONVERT,
  FO_LANES_SELECT, /* The second operand where the first, a comparison, holds; else the third. */
  FO_LANES_ABS,
  FO_LANES_SQRT,
  FO_LANES_FMA,
} FoLanesKind;

/* The value of an expression in all lanes. */
struct FoLanes {
  FoLanesKind kind;
  FoTypeKind type;
  bool is_uniform; /* It is one scalar for all lanes and turns. */
  FoNode *node;
  const char *sign;
  double number; /* For a product that stands for a division, the divisor. */
  FoLaneVariable *variable;
  FoLanes *operands[3];
};

typedef enum {
  FO_LANES_STORE, /* To the stream `place`. */
  FO_LANES_SET,   /* `variable` */
  FO_LANES_LEAVE, /* If any lane has its sign bit set, the scalar loop does this turn and the rest.
                   */
} FoLaneStepKind;

typedef struct {
  FoLaneStepKind kind;
  FoNode *statement, *place;
  FoLaneVariable *variable;
  FoLanes *value;
} FoLaneStep;

typedef enum {
  FO_IN_ORDER, /* The stream `second`, used after `first`, does not lie just above it. */
  FO_APART,    /* The two streams share no byte. */
  FO_UNTOUCHED /* The stream `first` shares no byte with the object `second`. */
} FoOverlapKind;

typedef struct {
  FoOverlapKind kind;
  FoNode *first, *second;
} FoOverlap;

/* An integer that the body declares. */
typedef struct {
  FoNode *node;
  bool advances; /* With the counter. Otherwise it is the same in each turn. */
} FoIndex;

typedef struct {
  FoNode *node;
  FoReason obstacle; /* Why it must stay scalar. If there is one, the rest is incomplete. */
  FoLoop parts;
  FoNode *counter, *bound; /* As the condition has them. */
  bool includes_bound;
  GPtrArray *indices;   /* FoIndex */
  GPtrArray *variables; /* FoLaneVariable */
  GPtrArray *steps;     /* FoLaneStep */
  GPtrArray *streams;   /* FoStream, in order of use. */
  GPtrArray *overlaps;  /* FoOverlap: what must be checked at run time. */
  GPtrArray *branches;  /* The statements that only the scalar loop runs. */
} FoVectorLoop;

/* What the loops of one function have in common. */
typedef struct {
  const FoFunction *function;
  FoSummaries *summaries;
  GHashTable *escaping;  /* The declarations whose address may be taken; NULL until needed. */
  GPtrArray *constructs; /* FoConstruct */
} FoLoopHost;

/* loops.c */
FoVectorLoop *fo_loop_analyse(FoLoopHost *host, FoNode *node);

/* The rest is shared by the parts of fo_loop_analyse. */

typedef struct {
  FoLoopHost *host;
  FoVectorLoop *loop;
  FoArena *arena;
  FoNode *counter;     /* Its declaration. */
  FoNode *statement;   /* The one at hand. */
  GHashTable *changed; /* Each declaration that the loop sets, to its FoLaneVariable or NULL. */
  GHashTable *indices; /* Declaration to FoIndex. */
  GPtrArray *objects;  /* The lvalues in memory that must stay as they are. */
  unsigned operations;
} FoLoopReader;

/* Records the first obstacle. Returns NULL. */
void *fo_loop_refuse(FoLoopReader *reader, FoNode *cause, const char *why);

FoLaneVariable *fo_loop_add_variable(FoLoopReader *reader, const char *wish, FoTypeKind type);
void fo_loop_add_step(FoLoopReader *reader, FoLaneStep step);

/* loops_memory.c */

/* The declaration of the variable that `name` is, if nothing but its name can reach it. */
FoNode *fo_loop_private_variable(FoLoopReader *reader, const FoNode *name);

/* The object, if the node calls `size` or `[]` of a standard container whose elements are
 * contiguous; else NULL. */
FoNode *fo_loop_container(const FoNode *call);

/* Whether the expression is the same in each turn, and makes no floating-point operation. */
bool fo_loop_is_invariant(FoLoopReader *reader, FoNode *node);

/* Whether the integer or pointer grows by one in each turn. */
bool fo_loop_advances(FoLoopReader *reader, FoNode *node);

/* Records a use of the lvalue. False if it is no stream. */
bool fo_loop_add_stream(FoLoopReader *reader, FoNode *place, bool is_store);

void fo_loop_find_overlaps(FoLoopReader *reader);

/* loops_values.c. Each returns NULL once there is an obstacle. */

FoLanes *fo_lanes_of(FoLoopReader *reader, FoNode *node);
FoLanes *fo_lanes_number(FoLoopReader *reader, double number, FoTypeKind type);
FoLanes *fo_lanes_convert(FoLoopReader *reader, FoLanes *value, FoTypeKind type);
FoLanes *fo_lanes_binary(FoLoopReader *reader, const char *sign, FoLanes *left, FoLanes *right);

/* The value as a vector, even if it is uniform. */
FoLanes *fo_lanes_spread(FoLoopReader *reader, FoLanes *value);

/* A comparison of floats or doubles, which is true where all bits are set. */
FoLanes *fo_lanes_compare(FoLoopReader *reader, FoNode *comparison);

/* The C spelling of a binary operator that vectors have, or of its compound form; else NULL. */
const char *fo_lanes_sign(const FoNode *operation);

/* Whether dividing by `divisor` is multiplying by a number that is normal in every format. */
bool fo_lanes_has_reciprocal(double divisor);

static inline bool fo_lanes_is_real(FoTypeKind type) {
  return type == FO_TYPE_FLOAT || type == FO_TYPE_DOUBLE;
}

/* Whether vectors of it are converted by way of int, as its scalars are. */
static inline bool fo_lanes_is_small(FoTypeKind type) {
  return type == FO_TYPE_INT || type == FO_TYPE_SHORT || type == FO_TYPE_USHORT ||
         type == FO_TYPE_SCHAR || type == FO_TYPE_UCHAR;
}

#endif
