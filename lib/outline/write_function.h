/* The agreement between a new C function and the call that takes its region's place. */
#ifndef FO_OUTLINE_WRITE_FUNCTION_H
#define FO_OUTLINE_WRITE_FUNCTION_H

#include "outline/boundary.h"

typedef struct {
  FoOutput *output;
  const FoOutline *outline;
  const char *name;
  GPtrArray *parameters, *arguments; /* Their texts. */
  GPtrArray *locals;                 /* Declarations that open the function. */
  GPtrArray *macros;                 /* Pairs: a name for the function, and what stands for it. */

  /* What comes back. Two or more things come in a structure, which both sides call `result`. */
  GPtrArray *returned;   /* FoCapture */
  bool has_code;         /* The number of the exit that was taken, from 1; or 0 at the end. */
  bool has_value;        /* The host's return value, unless the region does nothing but return. */
  const char *structure; /* Its type, or NULL. */
  const char *result, *code, *value, *yield; /* Names of the variable and its members. */
} FoInterface;

/* interface.c: also makes the edits that let the region's text use the parameters. A
 * function that `is_shared` between units gets a name that depends on its interface. */
FoInterface fo_interface_new(FoOutput *output, const FoOutline *outline, bool is_shared);

/* A declaration of `declarator` with the type that the function returns. */
const char *fo_interface_result(const FoInterface *interface, const char *declarator);

/* exits.c */

/* Sends the region's jumps to the end of the function, and appends that end to `text`. */
void fo_emit_function_end(const FoInterface *interface, FoText *text);

/* The statements that call the function and act on its result. */
GPtrArray *fo_emit_call(const FoInterface *interface, const char *indent);

#endif
