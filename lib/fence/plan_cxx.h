/* How fences.c and its part for C++ work on one set of marks. */
#ifndef FO_FENCE_PLAN_CXX_H
#define FO_FENCE_PLAN_CXX_H

#include "fence/fence.h"

typedef struct FoMarker FoMarker;

/* fences.c */
void fo_fences_mark(FoMarker *marker, FoNode *node, FoStrength strength, FoForm form);

/* Marks a scalar that is passed by value. */
void fo_fences_mark_argument(FoMarker *marker, FoNode *argument, const FoSummary *callee,
                             FoStrength strength);
bool fo_fences_is_expanded_wrongly(const FoMarker *marker, const FoSummary *callee);

/* Whether the node is a call of one of the macros. */
bool fo_fences_is_written(FoNode *node);

/* fences_dependent.c */

/* Marks a call, or an operation of dependent type. False if C's rules serve for the node.
 * `strength` is what an operation on scalars needs. */
bool fo_fences_mark_cxx(FoMarker *marker, FoSummaries *summaries, FoNode *node,
                        FoStrength strength);

/* fences_cxx.c */

typedef struct {
  FoMarker *marker;
  FoSummaries *summaries;
  FoStrength strength;
  bool may_copy; /* The callee at hand cannot tell a copy of an object from the object. */
} FoCxxPass;

/* Whether the node's text is an expression that can be put in parentheses. */
bool fo_fences_can_wrap(FoNode *node);

const FoToken *fo_cxx_token_beside(FoNode *node, int step);

/* What an expression is made from, short of a fence that is written already. */
FoNode *fo_cxx_source(FoNode *value);

/* What takes the expression's value. `value` becomes its child. */
FoNode *fo_cxx_user(FoNode **value);

/* A constant needs no definition, and no capture, as long as no reference is bound to it. */
bool fo_cxx_is_named_constant(const FoNode *node);

/* The operand of a call or cast that only changes its value category; else NULL. */
FoNode *fo_cxx_forwarded(FoNode *node);

/* `T(0.25)` is exact in every floating type. */
bool fo_cxx_is_exact_literal(const FoNode *node);

bool fo_cxx_is_exact_construction(const FoNode *node);

/* Whether the expression's own rules give it a pin. */
bool fo_cxx_pins_itself(const FoCxxPass *pass, const FoNode *node);

/* Pins what is passed to ordinary code, and leaves it as the callee would have got it. */
void fo_cxx_mark_passed(const FoCxxPass *pass, FoNode *argument);

/* Pins a variable after its declaration. False if no statement can go there. */
bool fo_cxx_mark_variable(const FoCxxPass *pass, FoNode *variable);

void fo_cxx_mark_result(const FoCxxPass *pass, FoNode *node, FoStrength strength);

/* In `x += y` the pin on y is enough to start from, and x is pinned afterwards, so that it can stay
 * in registers. False if the update is not of that kind. */
bool fo_cxx_mark_update(const FoCxxPass *pass, FoNode *update, FoNode *place);

void fo_cxx_mark_call(const FoCxxPass *pass, FoNode *call);

#endif
