/* The conversions in C++ whose target the tree does not show. */
#ifndef FO_ROUNDING_UNSEEN_H
#define FO_ROUNDING_UNSEEN_H

#include "facts/conversions.h"
#include "facts/modes.h"

/* A call, or the making of an object, whose parameters have to be looked up. */
typedef struct {
  FoNode *callee;      /* NULL if it makes an object. */
  const FoType *owner; /* Of that object, or of the one that a member is called on; or NULL. */
  const FoNode *named; /* The node that the owner's type is written in, or that names its object. */
  bool is_list;        /* The arguments stand in braces. */
  FoNode *first;       /* The first argument. Its siblings are the others. */
  unsigned count;
} FoLateCall;

/* receivers.c */

/* The call that the value is an argument of. Its `count` is 0 if there is none. */
FoLateCall fo_late_call_of(FoNode *value);

/* FoDecl: the functions that it may reach. Empty if only an instantiation can tell. */
GPtrArray *fo_late_call_candidates(const FoLateCall *call);

/* The type, without a reference, that the function takes the argument as. NULL if the function
 * does not take so many. */
const FoType *fo_late_call_parameter(const FoLateCall *call, const FoDecl *function,
                                     const FoNode *argument);

/* Whether that type is deduced from the argument. */
bool fo_late_call_deduces(const FoLateCall *call, const FoDecl *function, const FoType *parameter);

bool fo_late_call_names_types(const FoLateCall *call); /* As in `max<T>(a, b)`. */

/* The floating type that the value is given as, if all the functions that may take it agree, and a
 * cast can name it there. */
FoDestination fo_round_receiver(FoNode *value);

/* unseen.c */

/* Whether a value that a template may convert is known not to be rounded by that. It is better off
 * with no cast, which would not suit an instance in which it is an object. */
bool fo_round_is_never_rounded(const FoNode *value, FoDemand demand);

/* Whether the value may be rounded on its way to such a call, or to a reference, and so needs a
 * cast to its receiver's type. `user` is the demand of its parent. */
bool fo_round_is_converted_unseen(FoNode *value, FoDemand user);

#endif
