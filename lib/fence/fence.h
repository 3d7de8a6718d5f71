/* Fences: what keeps strict code right where the compiler does not. */
#ifndef FO_FENCE_FENCE_H
#define FO_FENCE_FENCE_H

#include "edit/output.h"

typedef enum {
  FO_NO_FENCE,
  FO_FENCE,      /* Needed only where the compiler ignores the pragma. */
  FO_PIN,        /* Needed under every compiler. */
  FO_PIN_OBJECT, /* Likewise, for a value that fits no register. */
} FoStrength;

typedef enum {
  FO_FORM_VALUE,   /* F(x) */
  FO_FORM_CAST,    /* F((T)x), for an implicit conversion. */
  FO_FORM_ASSIGN,  /* x = F(F(x) + y), for x += y and x++. */
  FO_FORM_POINTER, /* *F(&x), for the x of x += y when it cannot be written twice. */

  /* These are for C++. */
  FO_FORM_COPY,     /* Like the next, but a small object may be copied, and so stay in registers. */
  FO_FORM_OPERAND,  /* Of a dependent operator: fenced if it is a scalar, pinned if an object. */
  FO_FORM_PLACE,    /* Likewise, and it stays an lvalue. */
  FO_FORM_UPDATE,   /* F(((void)(x += y), x)) */
  FO_FORM_AFTER,    /* A statement after the declaration of a variable. */
  FO_FORM_FUNCTION, /* The C library's function, in the place of an overloaded name. */
} FoForm;

typedef struct {
  FoNode *node;
  FoStrength strength;
  FoForm form;
  bool is_minor; /* It only serves the flag of a comparison. */
} FoFence;

typedef struct {
  GArray *fences;       /* FoFence, each before those inside it. */
  bool needs_own_frame; /* GCC must not mix its caller's arithmetic into it. */
  FoReason fallback;    /* Why it cannot be fenced, so that GCC must not optimise it. */
} FoFencing;

FoFencing *fo_fence_plan(const FoFacts *facts, const FoPlan *plan);
void fo_fence_write(FoOutput *output, const FoFencing *fencing);

/* Whether fences alone give the block the bits and flags that Clang's strict code does. */
bool fo_fences_suffice(const FoFacts *facts, const FoRegion *region);

/* write_cxx.c */
void fo_emit_fence_after(FoOutput *output, FoNode *variable, const char *macro);
void fo_emit_fence_update(FoOutput *output, FoNode *update, const char *macro);
void fo_emit_fence_function(FoOutput *output, FoNode *name, const char *macro);

/* Where FENV_NOINLINE can go in the function's heading; NULL if nowhere. */
const FoToken *fo_emit_attribute_place(FoOutput *output);

#endif
