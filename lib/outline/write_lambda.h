/* The lambda that a region of C++ becomes, and the statements around its call. */
#ifndef FO_OUTLINE_WRITE_LAMBDA_H
#define FO_OUTLINE_WRITE_LAMBDA_H

#include "edit/output.h"
#include "outline/closure.h"

typedef struct {
  FoOutput *output;
  const FoOutline *outline;
  const FoClosure *closure;
  const char *indent;     /* Of the statements around the call. */
  FoText *before, *after; /* Those statements, each on a new line. */
  const char *head;       /* What stands before the lambda in its statement. */
  const char *type;       /* That it returns; NULL if that is void or deduced. */
  const char *tail;       /* What follows its body. */
  bool ends_with_code;    /* Its end returns 0. */
  GPtrArray *macros;      /* Pairs: a name for the function, and what stands for it. */
} FoLambda;

/* lambda.c */

/* Starts a statement of `before` or `after`. */
void fo_lambda_add(const FoLambda *lambda, FoText *text, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* A type as it can be written in the host. */
const char *fo_lambda_spell(const FoOutput *output, const FoType *type);

/* lambda_names.c */
void fo_lambda_pass_names(FoLambda *lambda);

/* lambda_exits.c */
void fo_lambda_route_exits(FoLambda *lambda);

#endif
