/* The code that C++ runs without a call in the tree. */
#ifndef FO_FACTS_IMPLICIT_H
#define FO_FACTS_IMPLICIT_H

#include "syntax/tree.h"

/* Appends the FoDecl of each function that the node may run without naming it, such as a
 * destructor, and of each field whose initializer it runs, if that computes or names a function. */
void fo_implicit_callees(const FoNode *node, GPtrArray *found);

/* Whether the node calls an inherited constructor that may round a number out of sight. */
bool fo_implicit_converts(const FoNode *node);

/* Whether the user has an `operator,` for any left operand, which would take a fence's. */
bool fo_implicit_takes_commas(const FoUnit *unit);

/* Whether it is a static variable whose initializer may name functions that its users call. */
bool fo_implicit_is_table(const FoDecl *variable);

/* The function that an `alias` attribute names; or NULL. */
FoDecl *fo_implicit_alias_target(const FoDecl *function);

/* building.c */

/* Each appends an FoDecl for each constructor that may take `count` arguments, and for each field
 * whose initializer may run: of the type, or of its bases and members. */
void fo_building_add(GPtrArray *found, const FoType *type, unsigned count);
void fo_building_add_parts(GPtrArray *found, const FoType *type, unsigned count, bool copies);

/* Whether it is a bit-field whose initializer seems to compute. libclang shows no tree for that. */
bool fo_implicit_hides_arithmetic(const FoDecl *field);

/* It has the name of its class. */
bool fo_implicit_is_constructor_template(const FoDecl *decl);

#endif
