/* A declaration's type as the user wrote it. A FoType knows only what its macros and constants mean
 * now, and source that is edited in place must go on following them. */
#ifndef FO_SYNTAX_DECLARATOR_H
#define FO_SYNTAX_DECLARATOR_H

#include "syntax/tree.h"

/* The tokens of `static const REAL *const m[2][N]`, by index, without its storage and its name. */
typedef struct {
  GArray *specifiers; /* const REAL */
  GArray *left;       /* * */
  GArray *qualifiers; /* const */
  GArray *suffix;     /* [2] */
  GArray *right;      /* [N] */
  GPtrArray *names;   /* The nodes in it that name declarations. */
  bool is_literal;    /* Nothing in it can change, so its type says it all. */
  bool is_faithful;   /* Its text means the same outside its function. */
} FoDeclarator;

/* For a function definition, it reads the result's type; in C++ it reads nothing else. With
 * `drops_bound`, an array's first bound is not judged. */
FoDeclarator *fo_declarator_read(FoNode *declaration, bool drops_bound);

#endif
