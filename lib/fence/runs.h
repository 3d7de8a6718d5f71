/* How the files that mark the runs of one piece of code work together. runs.c leads. */
#ifndef FO_FENCE_RUNS_H
#define FO_FENCE_RUNS_H

#include "fence/marks.h"

/* In nodes. Folding takes time in proportion. */
enum { FO_MAX_CONSTANT_SIZE = 32 };

typedef struct FoLocal {
  unsigned run;     /* Of its last write. */
  FoFence held_by;  /* The fence that hides the value then written, if one does. */
  FoNode *producer; /* The operation that gave it, or NULL. */
  FoNode *last_write, *last_use;
  GPtrArray *survivors; /* The producers whose value it still had when their run ended. */
  FoNode *read_until;   /* A value that is written before here may be read in a later run. */
  unsigned value;       /* The same in a variable and its copy. */
} FoLocal;

/* folding.c: whether Clang would fold the operation wrongly unless its operands have fences. It
 * marks a cheaper form where one will do. */
bool fo_folding_needs_fences(FoMarker *marker, FoNode *node);

/* locals.c */

/* Chooses the variables to follow: only the code's own, as outlining may put others in memory. */
void fo_locals_find(FoMarker *marker, FoNode *code);

FoLocal *fo_locals_named(const FoMarker *marker, const FoNode *name); /* NULL if not followed. */

/* Whether its value, if it is not NULL, came out of such a fence in this run. */
bool fo_locals_is_fresh(const FoMarker *marker, const FoLocal *local, FoFence fence);

/* These record a write: of what a fence holds, of an expression, and by the program's own `asm`. */
void fo_locals_assign(FoMarker *marker, FoLocal *local, FoNode *write, FoFence held_by,
                      FoNode *producer);
void fo_locals_define(FoMarker *marker, FoLocal *local, FoNode *write, FoNode *value);
void fo_locals_pass_barrier(FoMarker *marker, FoNode *statement);

/* A read counts as a leak until an operation takes it, or a fence that is already written. */
void fo_locals_note_read(FoMarker *marker, FoNode *name);
void fo_locals_settle_read(FoMarker *marker, const FoLocal *local);

/* Whether `x = FENV_FENCE(x);` can go before the statement, and would save a copy of x. */
bool fo_locals_can_fence_in_place(const FoMarker *marker, FoNode *name, const FoLocal *local);

/* operands.c */

bool fo_operands_is_real(const FoType *type); /* Real or complex, but no vector. */

/* The type that a cast converts from. In C++ it leaves its work to an implicit conversion. */
const FoType *fo_operands_converted_type(const FoNode *cast);
bool fo_operands_converts_integer(const FoNode *node);

/* The value is NaN if it may change after the source has been rewritten in place. */
bool fo_operands_is_constant(const FoMarker *marker, FoNode *operand, double *value);

/* Whether it is FLT_ROUNDS, and can become a call of fegetround. */
bool fo_operands_is_flt_rounds(const FoMarker *marker, FoNode *node);

void fo_operands_note_write(FoMarker *marker, FoNode *write);

/* Records that something is sure to need the operation's result. */
void fo_operands_settle(FoMarker *marker, FoNode *producer);

/* Makes the operand unknown to the compiler. Returns false if it still knows bounds for it, as it
 * does for what was an integer: then `1 + tiny * x` may be folded. */
bool fo_operands_hide(FoMarker *marker, FoOperand operand, FoFence fence, bool settles);

/* As fo_runs_hold. With `is_unknown`, an operand that is not listed has been hidden. */
void fo_operands_hold(FoMarker *marker, FoNode *operation, const FoOperand *operands,
                      unsigned count, FoFence fence, bool is_unknown);

/* unwritten.c */

void fo_unwritten_mark_test(FoMarker *marker, FoNode *value);       /* If it is tested. */
void fo_unwritten_mark_element(FoMarker *marker, FoNode *variable); /* Of a range-based for. */

/* operations.c */

void fo_operations_hold(FoMarker *marker, FoNode *node, FoOperation operation);

/* For a node of which fo_fence_may_compute holds. */
void fo_operations_hold_macro(FoMarker *marker, FoNode *call);

/* The tree has no node for the conversion in `{.narrow = x}`, or for one in another build. */
void fo_operations_hold_hidden_conversion(FoMarker *marker, FoNode *value);

/* Whether it is a conversion such as that in `!(1.0 / 3)`, of which Clang warns once the tool has
 * put it under a pragma. */
bool fo_operations_was_constant(const FoMarker *marker, FoNode *node);

/* Whether it is one of the two conversions in `(float)fabs(narrow)`. */
bool fo_operations_is_round_trip(const FoMarker *marker, FoNode *conversion);

#endif
