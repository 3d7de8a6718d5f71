/* How fences.c and its part for C++ work on one set of marks. */
#ifndef FO_FENCES_CXX_H
#define FO_FENCES_CXX_H

#include "plan/plan.h"

typedef struct FoMarker FoMarker;

/* fences.c */
void fo_fences_mark(FoMarker *marker, FoNode *node, FoStrength strength, FoForm form);

/* Marks a scalar that is passed by value. */
void fo_fences_mark_argument(FoMarker *marker, FoNode *argument, const FoCallee *callee,
                             FoStrength strength);
bool fo_fences_is_expanded_wrongly(const FoMarker *marker, const FoCallee *callee);

/* Whether the node is a call of one of the macros. */
bool fo_fences_is_written(FoNode *node);

/* fences_cxx.c */

/* Marks a call, or an operation of dependent type. False if C's rules serve for the node.
 * `strength` is what an operation on scalars needs. */
bool fo_fences_mark_cxx(FoMarker *marker, FoCallees *callees, FoNode *node, FoStrength strength);

/* Whether the node's text is an expression that can be put in parentheses. */
bool fo_fences_can_wrap(FoNode *node);

#endif
