/* What the files that plan and write vector loops share. */
#ifndef FO_VECTOR_WRITE_H
#define FO_VECTOR_WRITE_H

#include "vector/loop.h"
#include "vector/vector.h"

typedef struct {
  FoNode *node;
  FoCountedLoop *vector; /* NULL if it stays scalar. */
  FoReason reason;
  FoNode *nest;      /* The loop within which traps are looked for once: this, or one around it. */
  GPtrArray *exacts; /* Private to exact.c. */
} FoLoopPlan;

/* A literal, a quotation or, with neither, a place to break the line. */
typedef struct {
  const char *literal;
  FoSpan span;
} FoLinePiece;

/* Writes one vector loop. */
typedef struct {
  FoOutput *output;
  FoText *text;
  FoSpan indent; /* Of the loop. As a copy, it shrinks when the loop is moved. */
  int depth;     /* The steps of indentation that are added to it. */
  const FoCountedLoop *loop;
  FoVectorForm form;
  const char *lanes, *remaining; /* Names. */
  GHashTable *names;             /* FoTemporary to its name. */
  GArray *pieces;                /* FoLinePiece: of the statement at hand. */
} FoLoopWriter;

/* lines.c */

/* Adds to the statement at hand. The runtime's macros in `pattern` will be defined.
 *
 *   %s  a string           %n  a node's text, as a macro's argument    %v  an FoValue
 *   %p  an FoSpan's text   %o  a node's text, as an operand            %t  a type's vector
 *   %d  an int             ~   a space, or a line end if what follows would not fit */
void fo_line_add(FoLoopWriter *writer, const char *pattern, ...);

/* Writes the statement on a new line, which takes the number of `origin` if there is one. */
void fo_line_end(FoLoopWriter *writer, int depth, FoNode *origin);

#define FO_LINE(writer, depth, ...)                                                                \
  (fo_line_add(writer, __VA_ARGS__), fo_line_end(writer, depth, NULL))

/* write_values.c */

/* A name that hides nothing in the unit, so that -Wshadow has nothing to say. */
const char *fo_value_name(FoOutput *output, const char *wish);

const char *fo_value_scalar_type(FoTypeKind type);

/* Writes the node, with a cast if it may have another type in another build. The vector loop does
 * not run then, but must still compile without a warning. */
void fo_value_write_as(FoLoopWriter *writer, FoTypeKind type, FoNode *node, bool is_operand);
const char *fo_value_vector_type(FoOutput *output, FoTypeKind type);

/* A literal that has exactly the value. */
const char *fo_value_literal(FoOutput *output, double value, FoTypeKind type);

/* The element with the lowest address, of those that `count` iterations use. */
void fo_value_write_lowest(FoLoopWriter *writer, const FoAccess *access, const char *count);

void fo_value_write(FoLoopWriter *writer, const FoValue *value);

/* exact.c */

/* The simplifications in the loop, but not in the loops inside it. */
GPtrArray *fo_exact_find(const FoFacts *facts, const FoCode *code, FoNode *loop);
void fo_exact_write(FoOutput *output, const GPtrArray *exacts);

#endif
