/* What libclang does not say outright about the classes, templates and calls of C++. */
#ifndef FO_SYNTAX_CXX_H
#define FO_SYNTAX_CXX_H

#include "syntax/tree.h"

/* objects.c */

bool fo_type_is_reference(CXType type);

/* Whether only an instantiation can tell what kind of type it is. That is not so for `T *`. */
bool fo_type_is_dependent(CXType type);

/* Arithmetic, an enumeration or a pointer. */
bool fo_type_is_scalar(CXType type);

/* Whether a program surely cannot tell that a value of the type has been copied. */
bool fo_type_is_trivial(CXType type);
bool fo_type_may_be_trivial(CXType type); /* As far as templates show. */

/* Whether the type is arithmetic, or a trivial class of such members with none mutable. */
bool fo_type_is_numbers(CXType type);

/* Appends the CXCursor of each written destructor that runs when the variable's scope ends. */
void fo_object_destructors(CXCursor variable, GArray *destructors);

/* The definition that shows a class's members: for an implicit instance, that of its template. */
CXCursor fo_class_pattern(CXCursor declaration);

/* The function's declaration; for a lambda, that of its call operator. */
CXCursor fo_function_declaration(const FoNode *function);

/* Whether a word stands between the function's start and its body. */
bool fo_function_says(FoNode *function, const char *words);

/* The year of the dialect's __cplusplus. */
int fo_unit_cxx_year(FoUnit *unit);

/* calls.c */

/* An operator with an operand of dependent type. `right` is NULL if it is unary. */
typedef struct {
  const char *sign; /* NULL if the node is no such operator. */
  FoNode *left, *right;
} FoDependent;

FoDependent fo_dependent_operator(const FoNode *node);

/* Whether it is a call that is resolved only when its template is instantiated. */
bool fo_call_is_dependent(const FoNode *node);

/* The unqualified name that such a call is made by; empty if it has none. */
const char *fo_call_dependent_name(FoUnit *unit, CXCursor call);

/* Whether some instantiation may make the node a floating-point operation, or a call of one. */
bool fo_dependent_may_compute(const FoNode *node);

bool fo_call_constructs(const FoNode *node);

/* The object of a call such as `object.f()`. NULL if there is none, or it is an implicit `this`. */
FoNode *fo_call_object(const FoNode *call);

/* Whether the call is a conversion or a copy that has no text besides that of its operand. */
bool fo_call_is_implicit(FoNode *call);

/* The expression without its parentheses, and its implicit conversions and copies. */
FoNode *fo_call_strip(FoNode *node);

/* The declaration of the parameter whose default is the call's `index`th argument; else null. */
CXCursor fo_call_defaulted(const FoNode *call, unsigned index);

bool fo_node_is_co_return(const FoNode *node);

/* The parts of an if statement. `condition` is NULL for `if consteval`, and `no` may be NULL. */
typedef struct {
  FoNode *condition, *yes, *no;
} FoBranches;

FoBranches fo_node_branches(const FoNode *statement);
bool fo_node_negates_consteval(const FoNode *statement);

#endif
