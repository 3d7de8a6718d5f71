/* Conversions to floating types that the tree does not show. */
#ifndef FO_FACTS_CONVERSIONS_H
#define FO_FACTS_CONVERSIONS_H

#include "syntax/tree.h"

/* Whether the node is an expression whose type only an instantiation can give. */
bool fo_conversions_is_dependent(const FoNode *node);

/* Whether the type is dependent, and may turn out to be arithmetic: `T`, but not `Range<T>`. */
bool fo_conversions_may_be_number(const FoType *type);

bool fo_conversions_is_number(const FoType *type); /* Or may be one. */

/* Whether the type, or what it refers to, is a class in every instantiation. */
bool fo_conversions_is_class(const FoType *type);

/* Whether it is a cast to a class that shows no constructor, since its operand's value depends on a
 * template's parameter. */
bool fo_conversions_hides_constructor(const FoNode *node);

/* The operand of a written cast, or of `T(x)` or `T{x}` with a dependent type; else NULL. */
FoNode *fo_conversions_cast_operand(const FoNode *node);

/* What an expression's value is converted to by the node that uses it. */
typedef struct {
  const FoType *type; /* NULL unless it is a real floating type, or may be one. */
  const char *name;   /* The typedef or macro that another build may change it by; or NULL. */
  bool is_reference;
} FoDestination;

FoDestination fo_conversions_declared(const FoType *type, const FoDecl *decl); /* Or NULL. */
FoDestination fo_conversions_into(const FoDecl *decl);
FoDestination fo_conversions_destination(const FoNode *value);

/* The one function that a dependent call can reach with numbers, if that is no template. */
const FoDecl *fo_conversions_sole_callee(const FoNode *call);

/* Whether the value is a number that a significand of so many bits may not hold. */
bool fo_conversions_may_round(const FoNode *value, int precision);

/* Whether the value fits the type that `name` stands for, whichever that is. */
bool fo_conversions_always_fits(const FoNode *value, const char *name);

/* Whether it is an argument or an element whose destination another build may change, but which has
 * no name for a cast to follow it by: the element type of `std::vector<real>`. */
bool fo_conversions_cannot_follow(const FoNode *value);

/* Whether the value may be rounded on its way there, in some instantiation or some build. */
bool fo_conversions_is_hidden(const FoNode *value);

/* Whether the node converts an integer exactly, but may not once a typedef has changed. */
bool fo_conversions_may_become_inexact(const FoNode *node);

/* Whether the node is such a value with no cast around it, or the variable of a range-based for
 * that may be rounded. */
bool fo_conversions_has_no_node(const FoNode *node);

/* The typedef that the type is written with, if another build of the output may change it. */
const char *fo_conversions_typedef(const FoType *type);

/* Likewise for the type of an expression, which may also be written with a macro. */
const char *fo_conversions_written_type(const FoNode *node);

#endif
