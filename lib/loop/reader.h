/* Runs one iteration of a loop on symbols. Every number that it may set is a cell that holds an
 * FoValue. Both arms of a branch are run, and their cells are then merged. The reader knows the
 * forms that these files list, and declines all others:
 *
 *   objects.c         cells, structures and branches;
 *   places.c          lvalues, pointers and initializers;
 *   expressions.c     numbers;
 *   statements.c      statements and inner loops;
 *   calls.c           helpers, constructors and the library;
 *   algorithms.c      std::transform and std::for_each;
 *   closures.c        what a lambda captures;
 *   complex.c         complex numbers;
 *   classification.c  isnan and its kin;
 *   environment.c     the functions of <fenv.h>;
 *   iteration.c       the start and the end;
 *   stretch.c         what differs for statements that will run as scalar code.
 *
 * Once there is an obstacle, results are harmless and mean nothing. */
#ifndef FO_LOOP_READER_H
#define FO_LOOP_READER_H

#include "loop/loop.h"

/* It lies in memory if its anchor has a node. Else it lasts one iteration at most. */
typedef struct {
  const FoType *type;
  FoAnchor anchor;
  FoAffine address;
  FoNode *variable; /* As in FoAccess. */
  unsigned local;   /* Its number, if it is not in memory. */
  const char *name;
  unsigned copied_at; /* If it only stands for an object: `assignments` when it was made. */
} FoObject;

/* The loop's body, or a function that it calls. */
typedef struct {
  const char *helper;   /* Its name; NULL if the text is the loop's own, which can be quoted. */
  GHashTable *bindings; /* A declaration to the FoObject that it is, or refers or points to. */
  FoObject self, result;
  bool returns_reference;
  FoValue *mask; /* At its start. */
  FoState state;
  unsigned left;  /* The cell that says when it has returned or continued. */
  unsigned loops; /* Around the statement at hand, within the frame. */
  unsigned depth;
  FoNode *lambda; /* If the helper is one whose captures can be quoted: it, in the loop's tree. */
} FoFrame;

typedef struct {
  FoCountedLoop *loop;
  FoFrame *frame;
  GPtrArray *cells, *defaults; /* FoValue or NULL. */
  GHashTable *local_cells, *trees;
  GPtrArray *guards;        /* FoObject: those whose destructors are still to run. */
  GPtrArray *sure, *unsure; /* FoNode: quoted text that every iteration evaluates, and the rest. */
  unsigned locals, assignments, steps, time;
  unsigned broke; /* The cell that says when a stretch has left its loop. */
  bool has_strict_code;
  struct {
    unsigned local; /* The object that it is saved in; 0 if there is no hold. */
    unsigned first; /* Of the values that have been made since. */
    FoValue *mode;
  } hold;
  FoFrame *own; /* That of the loop's text. */
} FoReader;

/* Reads a node; into `target`, where that has a meaning. */
typedef void FoRead(FoReader *reader, FoNode *node, const FoObject *target);

/* iteration.c: lets `read` run a new reader over the loop's own text. */
void fo_read_all(FoCountedLoop *loop, void (*read)(FoReader *reader));
void fo_read_finish(FoReader *reader);

/* stretch.c */

void fo_read_store_in_order(FoReader *reader, FoAccess *access, FoValue *value);

/* Whether it has read the operand of a `return` that gives no numbers. */
bool fo_read_returned_address(FoReader *reader, FoNode *statement);

/* objects.c */

/* These give `no`, and an object with nothing in it. */
FoValue *fo_read_refuse(FoReader *reader, FoNode *cause, const char *why);
FoObject fo_read_refuse_object(FoReader *reader, FoNode *cause, const char *why);

bool fo_read_goes_on(FoReader *reader); /* Counts a step. */
void fo_read_quote(FoReader *reader, FoNode *node);

unsigned fo_cell_new(FoReader *reader, FoValue *initial);
FoValue *fo_cell_get(const FoReader *reader, unsigned cell);
void fo_cell_set(FoReader *reader, unsigned cell, FoValue *value);

/* An access has three cells: the value to store, when to store it, and when it has been used. */
enum { FO_CELL_VALUE, FO_CELL_STORED, FO_CELL_USED };

FoObject fo_object_new(FoReader *reader, const FoType *type, const char *name);
FoObject fo_object_part(FoReader *reader, FoObject whole, long long offset, const FoType *type);
FoObject fo_object_field(FoReader *reader, FoObject whole, const FoDecl *field);
FoValue *fo_access_load(FoReader *reader, FoAccess *access);
FoValue *fo_object_load(FoReader *reader, FoObject object);
void fo_object_store(FoReader *reader, FoObject object, FoValue *value); /* It converts. */
void fo_object_copy(FoReader *reader, FoObject to, FoObject from);
void fo_object_clear(FoReader *reader, FoObject object);
GArray *fo_object_numbers(FoReader *reader, FoObject object); /* FoObject. The caller frees it. */

/* Reads `yes` where the test holds and `no` elsewhere. Either may be NULL. */
void fo_read_arms(FoReader *reader, FoValue *test, FoNode *yes, FoNode *no, FoRead *read,
                  const FoObject *target);

/* Checks code that is left to the scalar loop: it must not change what later iterations load. */
void fo_read_skip(FoReader *reader, FoNode *node);

/* places.c */

FoObject fo_read_object(FoReader *reader, FoNode *node); /* A temporary, if it is no lvalue. */
FoObject fo_read_pointee(FoReader *reader, FoNode *node);
FoRead fo_read_into; /* Initializes. */

/* What a variable or a parameter is once `value`, which may be NULL, has initialized it. */
FoObject *fo_read_binding(FoReader *reader, FoNode *declaration, FoNode *value);

/* expressions.c */

FoValue *fo_read_value(FoReader *reader, FoNode *node); /* A truth value may stand for an int. */
FoValue *fo_read_as(FoReader *reader, FoNode *node, FoTypeKind type);
FoValue *fo_read_write(FoReader *reader, FoNode *node, FoObject *target);
void fo_read_effect(FoReader *reader, FoNode *node);

/* statements.c */

FoRead fo_read_statement;
FoRead fo_read_rest; /* Reads the statement and those after it in its block or stretch. */

/* calls.c */

FoFrame fo_frame_new(FoReader *reader, const char *helper, FoState state);

/* The tree of the function's definition; NULL, with an obstacle, if it cannot be read. */
FoNode *fo_read_definition(FoReader *reader, FoNode *call, FoDecl *function);
FoFrame fo_frame_for(FoReader *reader, FoNode *root);
void fo_read_in_frame(FoReader *reader, FoFrame *frame, FoRead *read, FoNode *node,
                      const FoObject *target);
FoObject fo_read_call(FoReader *reader, FoNode *call);
void fo_read_constructor(FoReader *reader, FoNode *call, FoObject object);
void fo_read_destructor(FoReader *reader, FoObject object);

/* algorithms.c */

/* Gives the variable or the parameter the iteration's element of the range. */
void fo_read_element(FoReader *reader, FoFrame *frame, FoNode *declaration, FoNode *range);
void fo_read_algorithm(FoReader *reader, FoNode *callable);

/* closures.c */

/* The lambda that the expression is or names, if its captures can be quoted; else NULL. */
FoNode *fo_closure_lambda(FoReader *reader, FoNode *callable);

/* For a capture or its member in the lambda at hand, the same node of the loop's tree; else NULL.
 */
FoNode *fo_closure_captured(const FoReader *reader, FoNode *node);

/* Goes to the loop's own frame, to read such a node. Returns the frame to go back to. */
FoFrame *fo_closure_leave(FoReader *reader);

/* complex.c */

FoObject fo_complex_part(FoReader *reader, FoObject whole, int index);
void fo_complex_construct(FoReader *reader, FoNode *call, FoObject object);

/* For the types of C, whose operators are built in. */
FoRead fo_complex_read_into;
FoObject fo_complex_write(FoReader *reader, FoNode *assignment);

/* False if the call is not one of those that the reader knows. */
bool fo_complex_read_call(FoReader *reader, FoNode *call, FoObject *result);

/* environment.c and classification.c */

/* The result of the call, or NULL if it is not one of those that the reader knows. */
FoValue *fo_read_environment(FoReader *reader, FoNode *call);
FoValue *fo_read_classification(FoReader *reader, FoNode *call);

static inline bool fo_read_is_own(const FoReader *reader) {
  return !reader->frame->helper;
}

/* Whether the code at hand runs just once in each iteration. */
static inline bool fo_read_is_certain(const FoReader *reader) {
  return reader->loop->at.mask == reader->loop->yes && reader->frame->loops == 0 &&
         reader->loop->at.stage != FO_IN_INNER;
}

#endif
