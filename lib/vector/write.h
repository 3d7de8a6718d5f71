/* What the files that write vector loops share. */
#ifndef FO_VECTOR_WRITE_H
#define FO_VECTOR_WRITE_H

#include "edit/output.h"
#include "vector/vector.h"

/* Writes one vector loop. */
typedef struct {
  FoOutput *output;
  const FoVectorLoop *loop;
  FoText *text;
  GHashTable *names; /* FoLaneVariable to its name. */
} FoLanesWriter;

/* loops_values.c */

const char *fo_lanes_scalar_type(FoTypeKind type);
const char *fo_lanes_vector_type(FoOutput *output, FoTypeKind type);

/* A floating literal that has exactly the value. */
const char *fo_lanes_literal(FoOutput *output, double value, FoTypeKind type);

/* The user's text for the node; as an operand, in parentheses if it needs them. */
void fo_lanes_quote(FoLanesWriter *writer, FoNode *node, bool is_operand);

void fo_lanes_write(FoLanesWriter *writer, const FoLanes *value);

#endif
